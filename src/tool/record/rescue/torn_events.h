/*
 * Up to LTTng 2.14, a thread that is killed in the middle of an event stalls its CPU's ring for
 * good, and every process that writes there next would wait for room. This gets the ring going
 * again.
 */
#ifndef TOOL_RECORD_RESCUE_TORN_EVENTS_H
#define TOOL_RECORD_RESCUE_TORN_EVENTS_H

#include <stdbool.h>
#include <stdint.h>

/* All zeroes is a new one. */
struct torn_events {
	uint64_t signature;
	unsigned checks; /* in a row that have found it */
	uint64_t lost;	 /* bytes */
};

/* Call it ten times a second while processes may write. */
void torn_events_check(struct torn_events *torn, const char *buffers);

/* Call it once no writer is left. */
void torn_events_mend(struct torn_events *torn, const char *buffers, bool is_snapshot);

#endif
