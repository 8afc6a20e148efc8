/* SPDX-License-Identifier: MIT */
#include "tool/read/trace/packed_sequence.h"

#include <inttypes.h>

#include "protocol/events/packed_format.h"

#define CURE "Record again, or take a whole copy of the trace."

static bool is_whole(const struct source_event *event)
{
	struct plain_value bytes = source_array(event, ROLE_BYTES);

	return source_number(event, ROLE_CHECKSUM, 0) ==
	       hash_buffer(bytes.data, bytes.number,
			   packed_checksum_seed(source_number(event, ROLE_TIME, 0),
						source_number(event, ROLE_SEQUENCE, 0),
						source_number(event, ROLE_FLAGS, 0)));
}

/*
 * The packer moves between processors, and each has a ring that overwrites, so a snapshot's earlier
 * events have holes between them. From when all streams are present, a hole is a true loss.
 */
void start_search_add(struct start_search *search, const struct source_event *event)
{
	const uint64_t number = source_number(event, ROLE_SEQUENCE, 0);

	if (!is_whole(event) || number < search->next)
		return;
	if (!search->has_begun || (number != search->next && !search->is_settled))
		*search = (struct start_search){ .start = number, .has_begun = true };
	if (!search->is_at_part && source_number(event, ROLE_FLAGS, 0) & PACKED_BEGINS_PART) {
		search->start = number;
		search->is_at_part = true;
	}
	search->next = number + 1;
	search->is_settled |= !event->precedes_overlap;
}

/* A damaged event shows as a missing one, since not even its number can be trusted. */
bool packed_sequence_accept(struct packed_sequence *sequence, const struct source_event *event)
{
	const uint64_t number = source_number(event, ROLE_SEQUENCE, 0);

	if (!is_whole(event)) {
		sequence->has_damaged_tail = true;
		return false;
	}
	if (number < sequence->next)
		return false;
	sequence->missing += number - sequence->next;
	sequence->next = number + 1;
	sequence->has_damaged_tail = false;
	sequence->is_at_stop =
		source_number(event, ROLE_FLAGS, 0) & (PACKED_PRECEDES_PAUSE | PACKED_IS_LAST);
	return true;
}

void packed_sequence_finish(const struct packed_sequence *sequence, bool should_be_at_stop,
			    struct trace_health *health)
{
	const uint64_t missing = sequence->missing + sequence->has_damaged_tail;

	if (missing) {
		char *cause = xformat("%" PRIu64 " packed %s damaged or missing", missing,
				      missing == 1 ? "event is" : "events are");

		trace_health_add_gap(health, cause, CURE);
		free(cause);
	} else if (should_be_at_stop && !sequence->is_at_stop) {
		trace_health_add_gap(health, "the last packed events are missing", CURE);
	}
}
