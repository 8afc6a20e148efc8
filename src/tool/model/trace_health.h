/* SPDX-License-Identifier: MIT */
/* What a trace's files show about how complete the trace is. */
#ifndef TOOL_MODEL_TRACE_HEALTH_H
#define TOOL_MODEL_TRACE_HEALTH_H

#include <stdbool.h>
#include <stdint.h>

#include "tool/base/util/strings.h"

/* A loss that record knew of, and that LTTng's counters do not show. */
struct trace_gap {
	char *cause; /* a clause, with no capital or full stop */
	char *cure;  /* a sentence */
	/*
	 * Only a whole process is missing. The recorded processes are complete, so their leaks are
	 * real.
	 */
	bool is_missing_process;
};

/* These are also the codes of report's warnings. */
#define REMARK_CODE_SIGNAL "died-of-signal"
#define REMARK_CODE_LIMIT "memory-limit"

/* Something that happened to a process, but that caused no loss of events. */
struct trace_remark {
	const char *code;
	char *cause, *advice; /* in the same form as a gap's cause and cure */
	bool is_crash;	      /* the signal is one that a process brings on itself */
};

#define ROS2_CHANNEL "ros2"

struct trace_health {
	uint64_t lost_events;
	uint64_t retried_events; /* LTTng counts these as lost, but a retry wrote them */
	uint64_t lost_packets;
	uint64_t subbuffer_size; /* for the advice on lost events; 0 if it is not known */
	unsigned damaged_files;	 /* cut short or corrupt, and read as far as they go */
	/*
	 * The end of the last packet, which may be long after the last event. It is 0 if unknown.
	 */
	int64_t end_time;
	int64_t own_end_time; /* the same, ignoring the channel of ros2 trace */
	bool is_of_ros2;      /* the trace has the channel that ros2 trace makes */
	bool has_crash;	      /* among the remarks */
	bool is_snapshot;
	bool lacks_beginning; /* overwritten, cleared or rotated away */
	/* record finished the trace, and noted any process that outlived it */
	bool is_finished;
	bool is_outlived; /* the recording was meant to end before its processes */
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

/* Call this once, when lost_events and retried_events are both final. */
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
