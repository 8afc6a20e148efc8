/* What the processes hold at the end of the selection, and how fast that grows. */
#include <math.h>
#include <sys/param.h>

#include "tool/analysis/sums.h"

/* A rate from a few microseconds must not overflow a sum. */
#define HIGHEST_RATE 1e16

static bool is_running(const struct profile *profile, const struct process *process)
{
	return process->end_time ? process->end_time > profile->selector.end
				 : !process->ended_in_exec;
}

/* A process that has exited holds nothing, but if all have, what they held then is meant. */
static bool is_counted(const struct profile *profile, const struct process *process,
		       bool is_any_running)
{
	return is_running(profile, process) || (!is_any_running && !process->ended_in_exec);
}

static void sum_live(struct sums *sums, struct heap_sums *item)
{
	bool is_past = sums->profile->has_passed_end;

	vector_for_each(account, &item->heap->ledger.accounts) {
		struct holding held = is_past ? account->at_end : account->now;
		struct site *site = &sums->sites.items[account->site - 1];

		item->live += held.bytes;
		site->sums[MEASURE_LIVE] += held.bytes;
		site->sums[LIVE_BLOCKS] += held.blocks;
		if (held.blocks)
			sums_add_variance(sums, account->site, MEASURE_LIVE,
					  is_past ? account->variance_at_end : account->variance);
	}
}

/* Each host may have stopped sending at its own time. */
static int64_t last_time_of_host(const struct profile *profile, const char *host)
{
	const struct recording *recording = profile->recording;
	int64_t last = 0;

	if (!recording->has_several_hosts)
		return MAX(recording->last_time, recording->health.end_time);
	for (size_t number = 1; number < profile->activities.count; number++) {
		if (recording->processes.threads.items[number - 1]->process->key.host == host)
			last = MAX(last, profile->activities.items[number].last_time);
	}
	return last;
}

static int64_t followed_for(const struct profile *profile, const struct heap *heap)
{
	int64_t end =
		heap->process->end_time ?: last_time_of_host(profile, heap->process->key.host);

	return heap->followed_since ? MIN(end, profile->selector.end) - heap->followed_since : 0;
}

void sum_live_blocks(struct sums *sums)
{
	const struct profile *profile = sums->profile;
	int64_t *durations = xcalloc(profile->heaps.count + 1, sizeof(*durations));
	bool is_any_running = false;

	vector_for_each(item, &sums->heaps)
		is_any_running |= (item->heap->count || profile->has_passed_end) &&
				  is_running(profile, item->heap->process);
	vector_for_each(item, &sums->heaps) {
		if (!is_counted(profile, item->heap->process, is_any_running))
			continue;
		sum_live(sums, item);
		if (profile->series.count)
			durations[item->heap->number] = followed_for(profile, item->heap);
		sums->growth_duration = MAX(sums->growth_duration, durations[item->heap->number]);
	}
	vector_for_each(series, &profile->series) {
		struct growth growth = growth_of(series, durations[series->heap]);

		sums->sites.items[series->site - 1].sums[MEASURE_GROWTH] +=
			llround(fmin(growth.rate, HIGHEST_RATE));
		sums->undecided_growth += llround(fmin(growth.undecided, HIGHEST_RATE));
		sums_add_variance(sums, series->site, MEASURE_GROWTH, growth.variance);
	}
	free(durations);
}
