/* SPDX-License-Identifier: MIT */
/* What the user asked to see. */
#ifndef TOOL_ANALYSE_SELECT_SELECTION_H
#define TOOL_ANALYSE_SELECT_SELECTION_H

#include "tool/analyse/select/field_tests.h"
#include "tool/analyse/select/function_patterns.h"
#include "tool/model/moment.h"

typedef VECTOR(int64_t) id_list;

/* An empty list holds every id. */
bool id_list_holds(const id_list *ids, int64_t id);

/*
 * One use of --label. The event gives a name, from its text field, to the value of its key field.
 */
struct label_source {
	const char *event, *key_field, *text_field;
};

/* An empty list selects everything. */
struct selection {
	pattern_list events, focus, ignore, heaps, thread_names;
	id_list pids, tids;
	struct moment begin, end;
	const char *opening_event, *closing_event; /* both or neither */
	bool includes_internals;

	/* These options name fields, and so need an interpreter. Each text may be NULL. */
	VECTOR(struct field_test) field_tests;
	VECTOR(struct label_source) labels;
	const char *stretch_key, *group_field;
	const char *resource_open, *resource_close, *resource_key, *resource_size;
	bool names_ros2_callbacks;
	bool is_compared; /* With --diff, a name must not depend on which code happened to run. */

	/*
	 * Without these flags, live bytes and growth are measured only in a sampled trace. Growth
	 * costs memory for each stack.
	 */
	bool wants_live, wants_growth;
	bool wants_durations;
	bool wants_descriptors; /* in place of memory */
	bool wants_page_list;
};

void selection_deinit(struct selection *selection);

static inline bool selection_picks_threads(const struct selection *selection)
{
	return selection->tids.count || selection->thread_names.count;
}

/* Whether the selection takes only a part of what a thread does. */
static inline bool selection_splits_threads(const struct selection *selection)
{
	return selection->focus.count || selection->ignore.count || selection->opening_event ||
	       selection->begin.origin || selection->end.origin || selection->field_tests.count;
}

static inline bool selection_reads_fields(const struct selection *selection)
{
	return selection->field_tests.count || selection->stretch_key || selection->group_field ||
	       selection->resource_open;
}

/* The pattern may be NULL, and may leave out the provider's name. */
bool event_name_matches(const char *pattern, const char *name);

#endif
