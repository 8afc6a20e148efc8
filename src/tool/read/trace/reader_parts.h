/* SPDX-License-Identifier: MIT */
/*
 * What the reader's files share. reader.c sets the reading up and has the fast path for plain
 * calls. reader_events.c reads every other event, and reader_stacks.c reads their stacks.
 */
#ifndef TOOL_READ_TRACE_READER_PARTS_H
#define TOOL_READ_TRACE_READER_PARTS_H

#include "tool/read/trace/context_counters.h"
#include "tool/read/trace/echoes.h"
#include "tool/read/trace/lookahead.h"
#include "tool/read/trace/perf_maps.h"
#include "tool/read/trace/reader.h"
#include "tool/read/trace/recent_threads.h"
#include "tool/read/trace/samples.h"

/* No call can succeed with more, and sums must not overflow. */
#define LARGEST_SIZE ((UINT64_C(1) << 56) - 1)

/* How to read one class of events. The members after the name are for a usual class. */
struct reading_plan {
	uint32_t name; /* in the strings */
	enum event_kind kind;
	bool has_stack, has_count;
	uint8_t address_place, size_place;
	struct number_place old_address;
	struct thread_places thread;
};

struct reader {
	struct locator locator; /* first, so that its functions can get back here */
	struct trace_info *trace;
	const struct event_listener *listener;
	struct tracker tracker;
	struct recent_threads recent;
	struct lookahead lookahead;
	struct stack_values values;
	struct sample_follower samples;
	struct perf_maps perf_maps;
	struct echo_filter echoes;
	struct context_counters counters;
	bool allocations_have_stacks;
	struct process *process; /* of the event at hand */
	int64_t time;
	VECTOR(struct reading_plan) plans; /* by each layout's user_value */
	struct call_queue calls;
	bool gives_batches;   /* if not, the queue's limit is one call, and each becomes an event */
	struct event of_call; /* that event, in which what a call lacks stays 0 */
};

static inline const struct reading_plan *plan_of(const struct reader *reader,
						 const struct source_event *source)
{
	return &reader->plans.items[source->layout->user_value];
}

/* Finds the modules of reader->process. It must be copied to reader->locator before use. */
extern const struct locator reader_locator;

/* Call this whenever reader->process, or its modules, have changed. */
void reader_update_version(struct reader *reader);

/* Returns the recorded stack from the best of the channel's contexts that has one. */
uint32_t reader_recorded_stack(struct reader *reader, const struct source_event *event);

/* Returns the resolved stack of an event that has its frames in its payload. */
uint32_t reader_restated_stack(struct reader *reader, const struct source_event *event);

/* Gives an event of any kind to the listener. Returns whether to go on. */
bool reader_read_any_event(struct reader *reader, const struct source_event *source,
			   struct thread *thread);

#endif
