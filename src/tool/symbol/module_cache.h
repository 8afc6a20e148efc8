/* SPDX-License-Identifier: MIT */
/* Copies of recorded modules by build ID, so that a trace keeps its names after a rebuild. */
#ifndef TOOL_SYMBOL_MODULE_CACHE_H
#define TOOL_SYMBOL_MODULE_CACHE_H

#include <stdbool.h>

/* Whether it is where only a distribution's packages put files. */
bool is_packaged_file(const char *path);

/* Where a copy would be, for the caller to free. NULL if there can be none. */
char *module_cache_path(const char *build_id, const char *suffix);

bool module_cache_is_on(void);

/* Whether a module at this path is worth keeping. */
bool module_cache_wants(const char *path);

/*
 * Calls back for the file, its debug file and its .dwp, if it is still that build. An empty build
 * ID stands for any. This parses the files, and touches nothing in the cache.
 */
typedef void cacheable_file_visitor(void *data, const char *name_in_cache, const char *path);
void module_cache_find_files(const char *path, const char *build_id, cacheable_file_visitor *visit,
			     void *data);

/* Copies an open file. It parses nothing. */
void module_cache_store(int file, const char *name_in_cache);

#endif
