/* SPDX-License-Identifier: MIT */
/* The functions of the allocators that we know, and what each one's arguments mean. */
#ifndef RECORDER_HOOKS_HEAP_ENTRY_POINTS_H
#define RECORDER_HOOKS_HEAP_ENTRY_POINTS_H

#include <stdbool.h>

#include "protocol/events/heap_call.h"

/* How a function departs from the one that its event is named after. */
enum entry_variant {
	VARIANT_PLAIN,
	VARIANT_PAGE_ALIGNED,
	VARIANT_WHOLE_PAGES,
	VARIANT_COPIES_TEXT,	  /* the size is that of the string in the block */
	VARIANT_RESIZES_IN_PLACE, /* returns the size that the block has now */
	VARIANT_FREES_A_HEAP,	  /* and does not say which blocks */
};

struct entry_point {
	const char *names; /* with spaces between */
	enum heap_event event;
	/*
	 * A letter for each argument: s the size, w the size in words, n a count of such, a the
	 * alignment, p a block, o where the block is stored, - anything else. With o, the result is
	 * an error number, and a function that reallocates finds its old block there too.
	 */
	const char *arguments;
	enum entry_variant variant;
	bool is_extension; /* libc's is built on malloc, and is left alone */
};

/* Null names end them. */
extern const struct entry_point entry_points[];

/* A module is an allocator if it defines one of these. NULL ends them. */
extern const char *const allocator_marks[];

#endif
