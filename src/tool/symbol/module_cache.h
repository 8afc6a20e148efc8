/* SPDX-License-Identifier: MIT */
/* Copies of recorded modules by build ID, so that a trace keeps its names after a rebuild. */
#ifndef TOOL_SYMBOL_MODULE_CACHE_H
#define TOOL_SYMBOL_MODULE_CACHE_H

#include <stdbool.h>

/* Whether the file is in a directory that only a distribution's packages write to. */
bool is_packaged_file(const char *path);

/* Where a copy would be, for the caller to free. NULL if there can be none. */
char *module_cache_path(const char *build_id, const char *suffix);

bool module_cache_is_on(void);

/* Whether a module at this path is worth keeping. */
bool module_cache_wants(const char *path);

/*
 * Calls visit for the file, its debug file and its .dwp, if the file still has that build ID. An
 * empty ID matches any. This parses the files, and changes nothing in the cache.
 */
typedef void cacheable_file_visitor(void *data, const char *name_in_cache, const char *path);
void module_cache_find_files(const char *path, const char *build_id, cacheable_file_visitor *visit,
			     void *data);

/* Copies an open file into the cache, without parsing it. */
void module_cache_store(int file, const char *name_in_cache);

#endif
