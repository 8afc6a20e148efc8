/* SPDX-License-Identifier: MIT */
/* Where a loaded module's file is. */
#ifndef STACK_MODULES_MODULE_PATH_H
#define STACK_MODULES_MODULE_PATH_H

#include "stack/modules/loaded_module.h"

#define VDSO_NAME "[vdso]"

enum {
	MODULE_PATH_SIZE = 4096
};

bool module_is_vdso(const struct loaded_module *module);

/*
 * Writes the best path that can be had, absolute if possible. Returns false if the kernel says that
 * the mapped file has been deleted or replaced. Opens nothing.
 */
bool module_path(const struct loaded_module *module, char path[MODULE_PATH_SIZE]);

#endif
