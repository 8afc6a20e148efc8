/* SPDX-License-Identifier: MIT */
/* The caveats about stretches of which the trace has the ends, and not all that lies between. */
#include <inttypes.h>

#include "tool/analyse/caveats/caveats.h"

/* A session of the user's own may have begun before record's, have gone on, or seen other nodes. */
static unsigned count_unwatched_processes(const struct selector *selector)
{
	const struct trace_info *trace = selector->trace;
	const struct trace_health *health = &trace->health;
	bool is_any_hooked = false;
	unsigned count = 0;

	if (!health->is_of_ros2 && !(trace->other_paths && trace->other_paths->count))
		return 0;
	vector_for_each(each, &trace->processes.processes) {
		const struct process *process = *each;
		const struct period *openings;

		is_any_hooked |= process->hooked_time != 0;
		if (process->number >= selector->openings.count)
			continue;
		openings = &selector->openings.items[process->number];
		count += openings->begin &&
			 (!process->hooked_time || openings->begin < process->hooked_time ||
			  (health->own_end_time && openings->end > health->own_end_time));
	}
	return is_any_hooked ? count : 0;
}

void caveats_of_stretches(caveat_list *caveats, const struct sums *sums, enum quantity measure)
{
	const struct selector *selector = &sums->profile->selector;
	unsigned unwatched;

	if (measure == MEASURE_DURATION || !profile_can_measure(sums->profile, measure))
		return;
	if (selector->stretches.ended_elsewhere)
		caveats_add(
			caveats, "handed-over", DOUBT_MAY_BE_HIGHER,
			"%" PRIu32
			" of the stretches ended in another thread, and only what their first thread did is counted. Their durations are whole. For the rest, use a pair of events that the other thread fires.",
			selector->stretches.ended_elsewhere);
	/* The events of --resource come from the same session as the stretches. */
	unwatched = selector->selection->resource_open ? 0 : count_unwatched_processes(selector);
	if (unwatched)
		caveats_add(
			caveats, "unwatched-stretches", DOUBT_MAY_BE_HIGHER,
			"In %u of the processes, stretches ran while record did not watch, so only their durations are known. Leave them out with --pid, --begin and --end, or record those processes for as long as the other session runs.",
			unwatched);
}
