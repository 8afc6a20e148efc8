/* SPDX-License-Identifier: MIT */
/*
 * A table of the allocator functions that we hook, in glibc, jemalloc, tcmalloc and mimalloc. Each
 * entry gives the event that a function is recorded as, and the meaning of its arguments.
 */
#ifndef RECORDER_HOOKS_HEAP_ENTRY_POINTS_H
#define RECORDER_HOOKS_HEAP_ENTRY_POINTS_H

#include <stdbool.h>

#include "protocol/events/heap_call.h"

/* How a function differs from the standard function that its event is named after. */
enum entry_variant {
	VARIANT_PLAIN,
	VARIANT_PAGE_ALIGNED,
	VARIANT_WHOLE_PAGES,
	VARIANT_COPIES_TEXT,	  /* the size is that of the string in the block, as for strdup */
	VARIANT_RESIZES_IN_PLACE, /* returns the block's new size */
	VARIANT_FREES_A_HEAP,	  /* frees many blocks, and does not say which */
};

struct entry_point {
	const char *names; /* separated by spaces */
	enum heap_event event;
	/*
	 * One letter for each argument, so calloc has "ns":
	 *
	 *   s  the size in bytes        a  the alignment
	 *   w  the size in words        p  a block
	 *   n  a count of such sizes    o  where the function stores the block
	 *   -  anything else
	 *
	 * With o, the function returns an error number. If it reallocates, it also reads the old
	 * block from there.
	 */
	const char *arguments;
	enum entry_variant variant;
	bool is_extension; /* libc's version calls malloc, so it needs no hook */
};

/* An entry whose names is NULL ends the table. */
extern const struct entry_point entry_points[];

/* A module is an allocator if it defines one of these functions. NULL ends the list. */
extern const char *const allocator_marks[];

#endif
