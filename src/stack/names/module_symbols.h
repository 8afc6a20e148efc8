/* SPDX-License-Identifier: MIT */
/*
 * A cache of the symbol tables of loaded modules. Each file is read once, and its table is shared
 * by all threads and never freed.
 */
#ifndef STACK_NAMES_MODULE_SYMBOLS_H
#define STACK_NAMES_MODULE_SYMBOLS_H

#include "stack/modules/module_path.h"
#include "stack/names/symbol_table.h"

/*
 * Returns a hash of the inode, size and change time of the file at a module's path, or 0 if there
 * is no such file. Nothing else distinguishes two modules that have the same layout and no build
 * ID.
 */
uint64_t module_file_stamp(const struct loaded_module *module);

/*
 * Returns the module's symbols, or NULL if they cannot be read. If the failure may be temporary,
 * such as a lack of file descriptors, this sets *is_provisional, and the caller must not cache the
 * result. buffer is overwritten.
 */
const struct symbol_table *module_symbols(const struct loaded_module *module,
					  char buffer[MODULE_PATH_SIZE], bool *is_provisional);

#endif
