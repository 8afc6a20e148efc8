/* SPDX-License-Identifier: MIT */
/*
 * The hooks that replace malloc, free and the other allocator functions. A process can have several
 * allocators, each with its own malloc. So there is a fixed set of generic hook functions, and each
 * is assigned to one original function at run time.
 */
#ifndef RECORDER_HOOKS_HEAP_HEAP_HOOKS_H
#define RECORDER_HOOKS_HEAP_HEAP_HOOKS_H

#include "recorder/hooks/heap/entry_points.h"
#include "recorder/rebind/dynamic_module.h"

/*
 * Returns the hook for an original function, or NULL if all hooks are taken. calls_itself says that
 * the original may call other hooked functions of its allocator. This is not thread-safe.
 */
void *heap_hook_for(const struct entry_point *entry, void *original,
		    const struct dynamic_module *allocator, bool calls_itself);

/*
 * From now on, the hooks record one sample for each interval bytes on average, or every call if
 * interval is 0. Other threads may be in the hooks meanwhile, but not in heap_hook_for.
 */
void heap_hooks_sample(uint64_t interval, bool is_late);

/* Sets a callback that runs on each allocation that the loader makes. */
void heap_hooks_watch_loader(void (*watcher)(void));

#endif
