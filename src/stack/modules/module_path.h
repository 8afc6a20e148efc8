/* SPDX-License-Identifier: MIT */
/*
 * Finds the path of a loaded module's file. The loader's own name for it may be relative or empty.
 */
#ifndef STACK_MODULES_MODULE_PATH_H
#define STACK_MODULES_MODULE_PATH_H

#include "stack/modules/loaded_module.h"

#define VDSO_NAME "[vdso]"

enum {
	MODULE_PATH_SIZE = 4096
};

bool module_is_vdso(const struct loaded_module *module);

/*
 * Writes the best available path, which is absolute if possible. Returns false if the kernel
 * reports that the mapped file has been deleted or replaced. This opens no file.
 */
bool module_path(const struct loaded_module *module, char path[MODULE_PATH_SIZE]);

#endif
