/* SPDX-License-Identifier: MIT */
/*
 * Detects, without a lock or a call, whether any library has been loaded or unloaded.
 *
 * glibc counts the loaded libraries, but exposes the counts only through dl_iterate_phdr, which
 * takes the loader's lock. So at start-up we search the loader's private _rtld_global for the
 * variables that hold those values, and afterwards we read them directly.
 */
#ifndef STACK_MODULES_LOADER_COUNTS_H
#define STACK_MODULES_LOADER_COUNTS_H

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/base/compiler.h"

/* glibc's struct link_map, with the first two of its private members. */
struct longer_link_map {
	struct link_map public;
	const struct link_map *self;
	Lmid_t namespace;
};

extern HIDDEN struct loader_counts {
	const unsigned long long *ever_loaded; /* NULL if the counts were not found for certain */
	const unsigned *loaded_now;	       /* in the program's own namespace */
} loader_counts;

/* Takes the loader's lock, so do not call this from a tracing callback. */
void loader_counts_init(void);

/*
 * Returns a number that changes with each load, and with each unload of a module for which
 * loader_counts_module is true. Returns 0 if the counts were not found.
 */
static ALWAYS_INLINE uint64_t loader_state(void)
{
	if (!loader_counts.ever_loaded)
		return 0;
	return load_relaxed(loader_counts.ever_loaded) << 32 |
	       load_relaxed(loader_counts.loaded_now);
}

/* Whether loaded_now counts this module, which it does in the program's own namespace. */
bool loader_counts_module(const struct link_map *map);

/*
 * These list the link-map namespaces: first the program's own, then those that dlmopen created. The
 * count is 0 if they were not found. It is also 0 in a build for glibc 2.35 or later, which has a
 * public interface to them.
 */
size_t loader_namespace_count(void);
const struct link_map *loader_namespace_first(size_t index);

#endif
