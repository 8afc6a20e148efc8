/* SPDX-License-Identifier: MIT */
/* What reading a trace's files shows about how whole it is. */
#ifndef TOOL_MODEL_TRACE_HEALTH_H
#define TOOL_MODEL_TRACE_HEALTH_H

#include <stdbool.h>
#include <stdint.h>

#include "tool/base/util/strings.h"

/* A loss that record knew of, and that LTTng's counters do not show. */
struct trace_gap {
	char *cause; /* a clause, with no capital or full stop */
	char *cure;  /* a sentence */
	/* Nothing is missing of the processes that were recorded, so their leaks are true. */
	bool is_missing_process;
};

/* As report's warnings name them. */
#define REMARK_CODE_SIGNAL "died-of-signal"
#define REMARK_CODE_LIMIT "memory-limit"

/* Something that happened to a process, and that takes nothing from the trace. */
struct trace_remark {
	const char *code;
	char *cause, *advice; /* as a gap's */
	bool is_crash;	      /* the signal is one that a process brings on itself */
};

#define ROS2_CHANNEL "ros2"

struct trace_health {
	uint64_t lost_events;
	uint64_t retried_events; /* that LTTng counts as lost, and that were written after all */
	uint64_t lost_packets;
	uint64_t subbuffer_size; /* for the advice on lost events; 0 if it is not known */
	unsigned damaged_files;	 /* cut short or corrupt, and read as far as they go */
	int64_t end_time;     /* of its last packet, which may be long after its last event; or 0 */
	int64_t own_end_time; /* likewise, without what ros2 trace wrote */
	bool is_of_ros2;      /* it has the channel that ros2 trace makes */
	bool has_crash;	      /* among the remarks */
	bool is_snapshot;
	bool lacks_beginning; /* overwritten, cleared or rotated away */
	bool is_finished;     /* by record, which says so if a process outlived the recording */
	bool is_outlived;     /* it was meant to end before its processes */
	bool is_being_recorded;
	bool was_abandoned; /* record was killed before it had finished the trace */
	VECTOR(struct trace_gap) gaps;
	VECTOR(struct trace_remark) remarks;
	string_list missing_files; /* gone, or shorter than record left them */
};

/* Copies both texts. The cure may be NULL. */
void trace_health_add_gap(struct trace_health *health, const char *cause, const char *cure);
void trace_health_add_missing_process(struct trace_health *health, const char *cause,
				      const char *cure);

void trace_health_add_remark(struct trace_health *health, const char *code, const char *cause,
			     const char *advice);

void trace_health_add_death(struct trace_health *health, const char *cause, const char *advice,
			    bool is_crash);

/* Call it once, when both counts are complete. */
static inline void trace_health_discount_retries(struct trace_health *health)
{
	if (health->retried_events <= health->lost_events)
		health->lost_events -= health->retried_events;
}

static inline bool trace_is_made_by_record(const struct trace_health *health)
{
	return health->is_finished || health->is_outlived || health->is_being_recorded ||
	       health->was_abandoned;
}

void trace_health_deinit(struct trace_health *health);

#endif
