/* Where a loaded module's file is. */
#ifndef NAMES_MODULE_PATH_H
#define NAMES_MODULE_PATH_H

#include "unwind/module.h"

#define VDSO_NAME "[vdso]"

enum {
	MODULE_PATH_SIZE = 4096
};

bool module_is_vdso(const struct module *module);

/*
 * Writes the best path that can be had, absolute if possible. Returns false if the kernel says that
 * the mapped file has been deleted or replaced. Opens nothing.
 */
bool module_path(const struct module *module, char path[MODULE_PATH_SIZE]);

#endif
