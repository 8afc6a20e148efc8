/* SPDX-License-Identifier: MIT */
/* The symbols of loaded modules: read once for each file, shared by all threads, and kept. */
#ifndef STACK_NAMES_MODULE_SYMBOLS_H
#define STACK_NAMES_MODULE_SYMBOLS_H

#include "stack/modules/module_path.h"
#include "stack/names/symbol_table.h"

/*
 * Stands for the state of the file at a module's path. It is all that tells apart two modules that
 * have no build ID and look alike. 0 if there is no such file.
 */
uint64_t module_file_stamp(const struct loaded_module *module);

/*
 * NULL if none can be had. If the cause may pass, such as a lack of descriptors, this sets
 * *is_provisional, and the caller must not keep the answer. buffer is overwritten.
 */
const struct symbol_table *module_symbols(const struct loaded_module *module,
					  char buffer[MODULE_PATH_SIZE], bool *is_provisional);

#endif
