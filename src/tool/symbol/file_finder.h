/* Finds the very file that a trace recorded, and never another build of it. */
#ifndef TOOL_SYMBOL_FILE_FINDER_H
#define TOOL_SYMBOL_FILE_FINDER_H

#include <elfutils/libdwfl.h>

#include "tool/model/module.h"
#include "tool/symbol/symbolizer.h"

struct file_finder {
	const struct symbol_search *search;
	char *debug_path;
	Dwfl_Callbacks callbacks; /* with which libdw finds a file's debug information */
};

/* The finder must stay where it is. */
void file_finder_init(struct file_finder *finder, const struct symbol_search *search);
void file_finder_deinit(struct file_finder *finder);

/* Returns a descriptor and a path for the caller to free, or -1 and sets the module's trouble. */
int file_finder_open(struct file_finder *finder, struct module *module, char **path);

#endif
