/* The symbols of loaded modules: read once for each file, shared by all threads, and kept. */
#ifndef NAMES_MODULE_SYMBOLS_H
#define NAMES_MODULE_SYMBOLS_H

#include "names/module_path.h"
#include "names/symbol_table.h"

/*
 * Stands for the state of the file at a module's path. It is all that tells apart two modules that
 * have no build ID and look alike. 0 if there is no such file.
 */
uint64_t module_file_stamp(const struct module *module);

/* NULL if none can be had. buffer is overwritten. */
const struct symbol_table *module_symbols(const struct module *module,
					  char buffer[MODULE_PATH_SIZE]);

#endif
