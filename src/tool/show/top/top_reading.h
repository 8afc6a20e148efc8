/* SPDX-License-Identifier: MIT */
/* The profile behind top's table. It lasts from one screen to the next, and takes only new events.
 */
#ifndef TOOL_SHOW_TOP_TOP_READING_H
#define TOOL_SHOW_TOP_TOP_READING_H

#include "tool/analyse/core/profile.h"
#include "tool/read/trace/reader.h"

enum {
	RECENT_SECONDS = 5
};

struct recent_bytes {
	double bytes, variance;
};

/* What one stack has allocated in each of its latest seconds. Second N is at N modulo the length.
 */
struct recent_seconds {
	int64_t latest;
	struct recent_bytes of[RECENT_SECONDS + 1];
};

/* All zeroes is a reading that has not begun. */
struct top_reading {
	bool has_begun;
	struct trace_info trace;
	struct profile profile;
	struct event_listener listener;
	struct trace_follower *follower;      /* NULL unless the recording is being followed */
	VECTOR(uint32_t) recent_of_stacks;    /* by the stack table's stack: index + 1 */
	VECTOR(struct recent_seconds) recent; /* of the stacks that have allocated */
};

void top_reading_deinit(struct top_reading *reading);

/* Brings the profile up to date. Returns NULL, or a message for the caller to free. */
char *top_reading_update(struct top_reading *reading, const char *path, struct stack_table *stacks);

/* The bytes that the stack has allocated each second, over the last few seconds of the recording.
 */
struct recent_bytes top_reading_rate(const struct top_reading *reading, uint32_t stack);

#endif
