/* Copies of recorded modules by build ID, so that a trace keeps its names after a rebuild. */
#ifndef TOOL_SYMBOL_MODULE_CACHE_H
#define TOOL_SYMBOL_MODULE_CACHE_H

#include <stdbool.h>

/* Whether it is where only a distribution's packages put files. */
bool is_packaged_file(const char *path);

/* Where a copy would be, for the caller to free. NULL if there can be none. */
char *module_cache_path(const char *build_id, const char *suffix);

/* Keeps the file, its debug file and its .dwp, if it is still that build and no package's. */
void module_cache_add(const char *path, const char *build_id);

#endif
