/* SPDX-License-Identifier: MIT */
/* One call of an allocator function, such as malloc or free, as it is recorded. */
#ifndef PROTOCOL_EVENTS_HEAP_CALL_H
#define PROTOCOL_EVENTS_HEAP_CALL_H

#include <stdbool.h>
#include <stdint.h>

/* The numbers are part of the packed format. */
enum heap_event {
	HEAP_FREE,
	HEAP_MALLOC,
	HEAP_CALLOC,
	HEAP_REALLOC,
	HEAP_MEMALIGN,
	HEAP_POSIX_MEMALIGN,
	/*
	 * Calls that LTTng's libc wrapper cannot see. Their provider is lttng_ust_callstack_libc.
	 */
	HEAP_OTHER_FREE,
	HEAP_OTHER_MALLOC,
	HEAP_OTHER_MEMALIGN,
	HEAP_EVENT_COUNT
};

/*
 * The fields of each heap event, which are those of LTTng's libc wrapper. FIELD gets a field's name
 * and its meaning. The tracepoints, the unpacker and the reader are all made from these lists.
 */
/* clang-format off */
#define FREE_FIELDS(FIELD) FIELD(ptr, BLOCK)
#define MALLOC_FIELDS(FIELD) FIELD(size, SIZE) FIELD(ptr, BLOCK)
#define CALLOC_FIELDS(FIELD) FIELD(nmemb, COUNT) MALLOC_FIELDS(FIELD)
#define REALLOC_FIELDS(FIELD) FIELD(in_ptr, OLD_BLOCK) MALLOC_FIELDS(FIELD)
#define MEMALIGN_FIELDS(FIELD) FIELD(alignment, ALIGNMENT) MALLOC_FIELDS(FIELD)
#define POSIX_MEMALIGN_FIELDS(FIELD) \
	FIELD(out_ptr, BLOCK) FIELD(alignment, ALIGNMENT) FIELD(size, SIZE) FIELD(result, ERROR)
/* clang-format on */

struct heap_call {
	enum heap_event event;
	int error; /* the result of posix_memalign */
	uintptr_t block;
	uintptr_t size;
	uintptr_t extra; /* calloc's count, realloc's old block, or the alignment */
};

static inline bool heap_event_frees(enum heap_event event)
{
	return event == HEAP_FREE || event == HEAP_OTHER_FREE;
}

static inline bool heap_event_has_extra(enum heap_event event)
{
	return !heap_event_frees(event) && event != HEAP_MALLOC && event != HEAP_OTHER_MALLOC;
}

#endif
