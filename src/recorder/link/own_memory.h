/* SPDX-License-Identifier: MIT */
/*
 * The memory that the tracer maps for itself. It is listed, so that mlockall can leave it out, and
 * is not locked where the program has asked for all future mappings to be.
 */
#ifndef RECORDER_LINK_OWN_MEMORY_H
#define RECORDER_LINK_OWN_MEMORY_H

#include <stdint.h>

#include "common/system/system.h"

/* For pages_map and pages_unmap, in this library and in the provider. */
extern HIDDEN const struct page_source own_memory;

/* Whether the process is under MCL_FUTURE. */
extern HIDDEN bool own_memory_would_be_locked;

/* Asks the kernel, for a process that has run without us. */
void own_memory_find_out_locking(void);

/* A shared mapping of the whole file, or NULL. pages_unmap ends it. */
void *own_memory_map_file(int file, size_t size);

/* For memory that others have mapped for the tracer. */
void own_memory_add(uintptr_t start, size_t size);

size_t own_memory_size(void);

struct address_range {
	uintptr_t start, end;
};

/* The lowest part of the range that is ours. If there is none, it is the empty one at its end. */
struct address_range own_memory_first_in(struct address_range range);

#endif
