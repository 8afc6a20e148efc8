/* SPDX-License-Identifier: MIT */
/*
 * The functions that stand in for an allocator's. A process can have several allocators, each with
 * its own malloc, so there is a pool of them, and each is tied to one original.
 */
#ifndef RECORDER_HOOKS_HEAP_HEAP_HOOKS_H
#define RECORDER_HOOKS_HEAP_HEAP_HOOKS_H

#include "recorder/hooks/heap/entry_points.h"
#include "recorder/rebind/dynamic_module.h"

/* NULL if the pool has run out. The caller keeps other threads out of here. */
void *heap_hook_for(const struct entry_point *entry, void *original,
		    const struct dynamic_module *allocator, bool calls_itself);

/*
 * From now on, records a sample for each interval of bytes, or with 0 every call. Threads may be in
 * the hooks meanwhile, but not in heap_hook_for.
 */
void heap_hooks_sample(uint64_t interval, bool is_late);

/* The function is called on each allocation that the loader makes. */
void heap_hooks_watch_loader(void (*watcher)(void));

#endif
