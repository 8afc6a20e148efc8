/* SPDX-License-Identifier: MIT */
/*
 * Follows the sequence numbers of one packer's events: where reading starts, and which events are
 * damaged or missing.
 */
#ifndef TOOL_READ_TRACE_PACKED_SEQUENCE_H
#define TOOL_READ_TRACE_PACKED_SEQUENCE_H

#include "tool/model/trace_health.h"
#include "tool/read/decode/source_event.h"

/* A zeroed sequence suits a trace that has its beginning. */
struct packed_sequence {
	uint64_t next;	  /* the next expected number; events with lower ones are skipped */
	uint64_t missing; /* the number of events that are missing or damaged */
	bool is_at_stop;  /* the latest event was the last one, or came before a pause */
	bool has_damaged_tail;
};

/*
 * If a trace lacks its beginning, a first reading uses this to find where to start. Zero it before
 * use.
 */
struct start_search {
	uint64_t start, next;
	bool has_begun, is_at_part, is_settled;
};

/* Call this for each of the packer's events of format 3. */
void start_search_add(struct start_search *search, const struct source_event *event);

/* Returns whether the event is undamaged and should be read. */
bool packed_sequence_accept(struct packed_sequence *sequence, const struct source_event *event);

/* Call this after the last event. It adds any loss to health as a gap. */
void packed_sequence_finish(const struct packed_sequence *sequence, bool should_be_at_stop,
			    struct trace_health *health);

#endif
