/* SPDX-License-Identifier: MIT */
/*
 * The sources of events that record offers, such as --heap and --cpu. One table describes them all,
 * and record's options, the plan, the event rules and the settings for the hooks are made from it.
 *
 * A new source takes a bit in enum source_id and a row in event_sources.c. If its events can be
 * packed, the packer must also declare the row's packed_marker: see packer/source_tracepoints.h.
 */
#ifndef TOOL_RECORD_PLAN_EVENT_SOURCES_H
#define TOOL_RECORD_PLAN_EVENT_SOURCES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct request;
struct shared_state;

enum source_id {
	SOURCE_HEAP = 1 << 0,
	SOURCE_HEAP_SAMPLES = 1 << 1,
	SOURCE_SCAN = 1 << 2,
	SOURCE_FREE_STACKS = 1 << 3,
	SOURCE_CPU = 1 << 4,
	SOURCE_WAITS = 1 << 5,
	SOURCE_LOCKS = 1 << 6,
	SOURCE_FUNCTIONS = 1 << 7,
	SOURCE_MAPPINGS = 1 << 8,
	SOURCE_DESCRIPTORS = 1 << 9,
	SOURCE_FAULTS = 1 << 10,
	SOURCE_REALTIME = 1 << 11,
	SOURCE_PAGE_LISTS = 1 << 12,
};

enum {
	MAX_SOURCES = 32
};

/* A source's events from one tracepoint provider. In each list, spaces separate the names. */
struct source_events {
	const char *provider;
	/* Never fired: enabled in a packed trace to show that these events were being recorded. */
	const char *packed_marker;
	bool is_never_packed; /* the program fires them itself, through the C API */
	bool (*applies)(const struct request *request); /* or NULL, if they always do */

	/*
	 * All of the provider's events, if one wildcard rule is to enable them, with a stack and
	 * with the user's filter. Only such events can also be chosen one by one, with -e.
	 */
	const char *all;
	const char *alias; /* another provider, whose -e patterns choose these events too */
	/* Without "all", each event gets a rule of its own. */
	const char *filtered;	/* with a stack, and with the user's filter */
	const char *unfiltered; /* with a stack, whatever the filter says */
	const char *stackless;	/* with neither stack nor filter */
	/* An event that gets a stack only with --free-stacks. It may be among "all". */
	const char *free;

	/*
	 * Events of "all" that release a block, which a report needs even if a filter fails them.
	 */
	struct releasing_event {
		const char *name, *fields;
	} releasing[3];
};

struct source_option {
	const char *name, *value, *help; /* as in struct cli_option */
};

struct event_source {
	enum source_id id;
	struct source_option flag;
	struct source_option tuning; /* a second option, which is refused without the flag */
	unsigned implies;	     /* the sources that the flag turns on too */
	/*
	 * The flag only refines the default, which is the heap and all of the program's
	 * tracepoints.
	 */
	bool keeps_default;
	unsigned pattern_turns_on; /* the sources whose hooks run if -e names one of the events */
	bool needs_packing;	   /* only the recorder library has its events, and they have no
				      tracepoints */
	struct source_conflict {
		const char *option, *reason;
	} conflicts[8];

	/* The library of LTTng's that emits the events, or NULL if our hooks do. */
	const char *wrapper;
	/* The field of struct shared_state that turns the hooks on, if they need one. */
	struct {
		size_t offset, size;
	} hook_switch;
	/* The offset of the uint64_t in struct request that the switch is set to, or 0 for 1. */
	size_t value_offset;
	const char *variable; /* the environment variable that is the switch for --print-script */

	struct source_events events[5];
	bool needs_packer;  /* the packer writes the events, so they cannot be ordinary ones */
	bool may_be_silent; /* no event at all is a valid result, as when a program never waits */
	bool writes_totals; /* at the end of --pid, each process must be asked to write its totals
			     */
};

/* In the order of the help. The last row has the id 0. */
extern const struct event_source event_sources[];

#define EACH_SOURCE(source) \
	const struct event_source *source = event_sources; \
	(source)->id; \
	(source)++

#define EACH_EVENT_GROUP(group, source) \
	const struct source_events *group = (source)->events; \
	(group) < (source)->events + ARRAY_SIZE((source)->events) && (group)->provider; \
	(group)++

/* Whether one of the sources in the set has this field set, as in ANY_SOURCE(ids, wrapper). */
#define ANY_SOURCE(ids, field) \
	({ \
		bool is_set_ = false; \
		for (EACH_SOURCE(source_)) \
			is_set_ |= ((ids) &source_->id) && source_->field; \
		is_set_; \
	})

/* What the source's switch or variable is set to. */
uint64_t event_source_value(const struct event_source *source, const struct request *request);

/* Turns on the hooks of the sources in the set. */
void event_sources_switch_on(unsigned ids, const struct request *request,
			     struct shared_state *state);

#endif
