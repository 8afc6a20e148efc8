/* SPDX-License-Identifier: MIT */
/*
 * Maps the tracer's own memory, and keeps a list of those mappings. Our hook of mlockall uses the
 * list to lock only the program's memory. If the program has called mlockall(MCL_FUTURE), the
 * tracer's new mappings are unlocked as they are made.
 */
#ifndef RECORDER_LINK_OWN_MEMORY_H
#define RECORDER_LINK_OWN_MEMORY_H

#include <stdint.h>

#include "common/system/system.h"

/* The source from which pages_map and pages_unmap work, in this library and in the provider. */
extern HIDDEN const struct page_source own_memory;

/* Whether mlockall(MCL_FUTURE) is in effect. */
extern HIDDEN bool own_memory_would_be_locked;

/*
 * Sets own_memory_would_be_locked by probing the kernel, for a process that ran without our hooks.
 */
void own_memory_find_out_locking(void);

/* Returns a shared mapping of the whole file, or NULL. Unmap it with pages_unmap. */
void *own_memory_map_file(int file, size_t size);

/* Adds memory to the list that other code, such as the loader, has mapped for the tracer. */
void own_memory_add(uintptr_t start, size_t size);

/* Calls visit for each range in the list. */
void own_memory_visit(void (*visit)(uintptr_t start, size_t size, bool is_mapped));

/* If this is set, it is told of each anonymous range that enters or leaves the list. */
extern HIDDEN void (*own_memory_observer)(uintptr_t start, size_t size, bool is_mapped);

size_t own_memory_size(void);

struct address_range {
	uintptr_t start, end;
};

/*
 * Returns the lowest part of the range that belongs to the tracer. If no part does, it returns an
 * empty range at range.end.
 */
struct address_range own_memory_first_in(struct address_range range);

#endif
