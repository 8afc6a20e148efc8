/*
 * Tells that no library has come or gone. glibc counts them, but shows the counts only under its
 * lock, through dl_iterate_phdr. So we look once for the words that hold those values.
 */
#ifndef INPROC_MODULES_LOADER_COUNTS_H
#define INPROC_MODULES_LOADER_COUNTS_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/base/compiler.h"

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

#endif
