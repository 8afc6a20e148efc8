/* SPDX-License-Identifier: MIT */
/*
 * A binary heap in a VECTOR, with the first item in the order at index 0. These are macros so that
 * the comparison is inlined: a report passes every event through such a heap. `precedes` takes
 * pointers to two items.
 */
#ifndef TOOL_READ_DECODE_BINARY_HEAP_H
#define TOOL_READ_DECODE_BINARY_HEAP_H

#include "tool/base/util/vector.h"

#define binary_heap_add(heap, item, precedes) \
	do { \
		const __typeof__(*(heap)->items) added_ = (item); \
		size_t at_ = (heap)->count; \
\
		vector_push(heap, added_); \
		for (; at_ && precedes(&added_, &(heap)->items[(at_ - 1) / 2]); \
		     at_ = (at_ - 1) / 2) \
			(heap)->items[at_] = (heap)->items[(at_ - 1) / 2]; \
		(heap)->items[at_] = added_; \
	} while (0)

/* The index of the earlier of an item's two children. It is past the end if there is no child. */
#define binary_heap_first_child(heap, at, precedes) \
	(2 * (at) + 1 + \
	 (2 * (at) + 2 < (heap)->count && \
	  precedes(&(heap)->items[2 * (at) + 2], &(heap)->items[2 * (at) + 1])))

/* Restores the order after the first item has been changed or replaced. */
#define binary_heap_sink_first(heap, precedes) \
	do { \
		const __typeof__(*(heap)->items) moved_ = *(heap)->items; \
		size_t at_ = 0, child_; \
\
		while ((child_ = binary_heap_first_child(heap, at_, precedes)) < (heap)->count && \
		       precedes(&(heap)->items[child_], &moved_)) { \
			(heap)->items[at_] = (heap)->items[child_]; \
			at_ = child_; \
		} \
		(heap)->items[at_] = moved_; \
	} while (0)

#endif
