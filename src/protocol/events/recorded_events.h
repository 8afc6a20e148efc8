/* SPDX-License-Identifier: MIT */
/*
 * The events that our hooks record, other than allocator calls (see heap_call.h). One table gives
 * each event's name and fields to the code that writes the pool, to the packer and to the reader.
 */
#ifndef PROTOCOL_EVENTS_RECORDED_EVENTS_H
#define PROTOCOL_EVENTS_RECORDED_EVENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The numbers are part of the packed format. */
enum recorded_type {
	RECORDED_PROCESS,
	RECORDED_PROCESS_END,
	RECORDED_MODULE,
	RECORDED_THREAD_CREATE,
	RECORDED_THREAD_RELEASE,
	RECORDED_THREAD_NAME,
	RECORDED_MMAP,
	RECORDED_MUNMAP,
	RECORDED_MREMAP,
	RECORDED_SAMPLE_ALLOC,
	RECORDED_SAMPLE_FREE,
	RECORDED_RESTATE_BEGIN,
	RECORDED_SAMPLE_LIVE,
	RECORDED_RESTATE_END,
	RECORDED_TIME_SETTINGS,
	RECORDED_CPU_SAMPLE,
	RECORDED_CPU_UNSAMPLED,
	RECORDED_WAIT,
	RECORDED_LOCK_RELEASE,
	RECORDED_SCAN_LOST,
	RECORDED_SCAN_END,
	RECORDED_FD_OPEN,
	RECORDED_FD_CLOSE,
	RECORDED_FD_FOUND,
	RECORDED_FD_CHECKED,
	RECORDED_WAIT_BEGIN,
	RECORDED_WAIT_ACCOUNT,
	RECORDED_PHASE_PROBE,
	RECORDED_MAPPING_ACCOUNT,
	RECORDED_ALLOCATOR_TOTAL,
	RECORDED_SCAN_FORK,
	RECORDED_SCAN_DOUBT,
	RECORDED_UNSAFE_CALL,
	RECORDED_FAULT,
	RECORDED_LATE_FAULT,
	RECORDED_COUNTERS,
	RECORDED_COUNTERS_UNCHANGED,
	RECORDED_RESIDENT_SIZE,
	RECORDED_PAGE_LIST,
	RECORDED_PAGE_LIST_REGION,
	RECORDED_PAGE_LIST_PAGES,
	RECORDED_PAGE_LIST_END,
	RECORDED_PAGE_LIST_FORK,
	RECORDED_TRACER_MEMORY,
	RECORDED_TYPE_COUNT
};

enum {
	RECORDED_MOST_NUMBERS = 6,
	RECORDED_MOST_FIELDS = 6,
	/* Not counting the NUL. The longest text is a module's path. */
	RECORDED_LONGEST_TEXT = 4095,
	RECORDED_LARGEST_ARRAY = 2048, /* in bytes */
};

/*
 * One event. Its numeric fields take their values from numbers, in order. An event has at most one
 * text field and one array field.
 */
struct recorded_event {
	enum recorded_type type;
	uint64_t numbers[RECORDED_MOST_NUMBERS]; /* signed values are sign-extended */
	const char *text;
	const void *array;
	size_t array_size; /* in bytes */
};

enum recorded_field_type {
	RECORDED_UNSIGNED,
	RECORDED_SIGNED,
	RECORDED_HEX,
	RECORDED_TEXT,
	RECORDED_BYTES,
	RECORDED_WORDS, /* an array of uint64_t */
};

struct recorded_description {
	const char *name; /* of the tracepoint that has the same fields */
	bool has_stack;	  /* for a free or a release, only with --free-stacks */
	struct recorded_field {
		const char *name; /* NULL ends the list */
		enum recorded_field_type type;
	} fields[RECORDED_MOST_FIELDS + 1];
};

extern const struct recorded_description recorded_descriptions[RECORDED_TYPE_COUNT];

#endif
