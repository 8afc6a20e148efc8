/* SPDX-License-Identifier: MIT */
/* The caveats about calls that the allocator counted after an attach, and no hook saw. */
#include <math.h>

#include "tool/analyse/heap/heap_parts.h"
#include "tool/base/util/size.h"

enum {
	MOST_OVERHEAD_OF_BLOCK = 32,
};

/* How much more the allocator may count than the bytes that were asked for, or than an estimate. */
static int64_t tolerance_of(const struct trace_info *trace, const struct allocator_total *total)
{
	const double interval = trace->sample_interval;

	return total->thread_caches + MOST_OVERHEAD_OF_BLOCK * total->seen.blocks +
	       (interval ? total->seen.bytes +
				   (int64_t) (3 * sqrt(interval *
						       ((double) total->seen.bytes + interval)))
			 : total->seen.bytes / 4);
}

static void check_total(caveat_list *caveats, const struct sums *sums,
			const struct process *process, enum quantity measure)
{
	const struct profile *profile = sums->profile;
	const struct allocator_total *total =
		process->number < heap_state(profile)->allocator_totals.count
			? &heap_state(profile)->allocator_totals.items[process->number]
			: NULL;
	const struct heap *heap = profile_malloc_heap(profile, process->number);
	const char *name = process->name ?: "A process";
	const bool is_known = total && total->thread_caches;
	const int64_t tolerance = is_known ? tolerance_of(sums->trace, total) : 0;

	/* One realloc may be under way as the recording ends. */
	if ((heap && heap->owed > 1) || (is_known && total->seen.bytes - tolerance > total->in_use))
		caveats_add(
			caveats, "unseen-calls",
			measure_is(measure, ONLY_GROWS) ? DOUBT_MAY_BE_HIGHER : DOUBT_EITHER_WAY,
			"%s freed blocks in a way that record did not see, probably through a pointer to free that it had stored before the attach. Record it from its start.",
			name);
	else if (is_known && total->in_use - total->before - total->seen.bytes > tolerance)
		caveats_add(
			caveats, "unseen-calls", DOUBT_MAY_BE_HIGHER,
			"By its allocator's own count, the heap of %s grew by %s, of which record saw %s. It probably allocates through a pointer to malloc that it had stored before the attach. Record it from its start.",
			name, size_for_reading(total->in_use - total->before).text,
			size_for_reading(total->seen.bytes).text);
	else if (!is_known && measure == MEASURE_GROWTH && !sums->trace->health.is_being_recorded)
		caveats_add(
			caveats, "unchecked", DOUBT_MAY_BE_HIGHER,
			"The trace lacks the allocator's own count for %s, so calls through a pointer to malloc that was stored before the attach would go unnoticed. End the recording before the process, as with --duration, or record it from its start.",
			name);
}

void caveats_of_attached_heaps(caveat_list *caveats, const struct sums *sums, enum quantity measure)
{
	const struct trace_health *health = &sums->trace->health;

	/* Such a trace lacks calls for a reason that has its own caveat. */
	if (health->lacks_beginning || health->is_snapshot || health->lost_events ||
	    health->lost_packets)
		return;
	vector_for_each(process, &sums->trace->processes.processes) {
		if ((*process)->was_attached && !(*process)->is_fork &&
		    selector_takes_process(&sums->profile->selector, *process))
			check_total(caveats, sums, *process, measure);
	}
}
