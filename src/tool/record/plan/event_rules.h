/* SPDX-License-Identifier: MIT */
/*
 * Turns a request into LTTng's event rules, by the table in event_sources.c: which events are
 * enabled, in which channel and with which filter, and which libraries must be preloaded for them.
 */
#ifndef TOOL_RECORD_PLAN_EVENT_RULES_H
#define TOOL_RECORD_PLAN_EVENT_RULES_H

#include "common/format/tracer_library.h"
#include "tool/record/plan/plan.h"

/* Fills the channel that has a stack context and the one that has none. No event goes to both. */
void select_events(const struct request *request, struct channel *stacks, struct channel *frees,
		   string_list *preloads);

/* The events that let a reader name the frames. */
void select_module_events(const struct request *request, struct channel *channel, bool has_packer);

/* The marker events that tell a reader of packed events which of the sources were recorded. */
void select_packed_markers(const struct request *request, unsigned sources,
			   struct channel *channel);

/* The sources whose hooks must run because a pattern of -e names their events. */
unsigned sources_named_by_patterns(const struct request *request);

#endif
