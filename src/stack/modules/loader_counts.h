/* SPDX-License-Identifier: MIT */
/*
 * Tells that no library has come or gone. glibc counts them, but shows the counts only under its
 * lock, through dl_iterate_phdr. So we look once for the words that hold those values.
 */
#ifndef STACK_MODULES_LOADER_COUNTS_H
#define STACK_MODULES_LOADER_COUNTS_H

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/base/compiler.h"

/* How glibc's struct link_map goes on after its public part. */
struct longer_link_map {
	struct link_map public;
	const struct link_map *self;
	Lmid_t namespace;
};

extern HIDDEN struct loader_counts {
	const unsigned long long *ever_loaded; /* NULL if they were not found for sure */
	const unsigned *loaded_now;	       /* in the program's own namespace */
} loader_counts;

/* Not for a callback. */
void loader_counts_init(void);

/* It changes with each load, and with each unload of a module that is counted. 0 if unknown. */
static ALWAYS_INLINE uint64_t loader_state(void)
{
	if (!loader_counts.ever_loaded)
		return 0;
	return load_relaxed(loader_counts.ever_loaded) << 32 |
	       load_relaxed(loader_counts.loaded_now);
}

bool loader_counts_module(const struct link_map *map);

/*
 * The namespaces that dlmopen has made come after the program's own. The count is 0 if they were
 * not found, and in a build for glibc 2.35 or later, which lists them in public.
 */
size_t loader_namespace_count(void);
const struct link_map *loader_namespace_first(size_t index);

#endif
