/* SPDX-License-Identifier: MIT */
/* What the processes hold at the end of the selection, and how fast that grows. */
#include <math.h>
#include <sys/param.h>

#include "tool/analyse/heap/heap_parts.h"

/* A rate from a few microseconds must not overflow a sum. */
#define HIGHEST_RATE 1e16
/* In less time than this, a program that is starting up looks like one that leaks. */
#define SHORTEST_TREND 1000000000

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

static struct holding held_at_end(const struct profile *profile, const struct account *account)
{
	return heap_state(profile)->has_passed_end ? account->at_end : account->now;
}

static void sum_live(struct sums *sums, struct heap_sums *item)
{
	bool is_past = heap_state(sums->profile)->has_passed_end;

	vector_for_each(account, &item->heap->ledger.accounts) {
		struct holding held = held_at_end(sums->profile, account);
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
	const struct trace_info *trace = profile->trace;
	int64_t last = 0;

	if (!trace->has_several_hosts)
		return MAX(trace->last_time, trace->health.end_time);
	for (size_t number = 1; number < profile->activities.count; number++) {
		if (trace->processes.threads.items[number - 1]->process->key.host == host)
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

/* What has yet to be shared out among the accounts of one series. */
struct unshared_growth {
	bool is_known;
	int64_t weight, rate;
};

static uint32_t series_of(const struct sums *sums, const struct heap *heap,
			  const struct account *account)
{
	return hash_map_get(&heap_state(sums->profile)->series_by_key,
			    series_key(heap, &sums->sites.items[account->site - 1]));
}

/* A process that has exited may have freed all that had grown. */
static int64_t weight_of(const struct profile *profile, const struct heap *heap,
			 const struct account *account)
{
	return is_running(profile, heap->process) ? held_at_end(profile, account).bytes
						  : account->own_peak;
}

/* Each account gets a share of its series' growth, by what it holds. */
static void sum_growth(struct sums *sums, const struct heap *heap,
		       struct unshared_growth *by_series)
{
	struct heap_result *result = heap_result(sums);
	const struct profile *profile = sums->profile;
	int64_t duration = followed_for(profile, heap);

	/* A helper that runs for a moment beside a service is no part of the service's growth. */
	if (duration < SHORTEST_TREND && duration < result->growth_duration / 4)
		return;
	vector_for_each(account, &heap->ledger.accounts)
		by_series[series_of(sums, heap, account)].weight +=
			weight_of(profile, heap, account);
	vector_for_each(account, &heap->ledger.accounts) {
		uint32_t number = series_of(sums, heap, account);
		struct unshared_growth *left = &by_series[number];
		int64_t weight = weight_of(profile, heap, account), share;

		if (!number || weight <= 0)
			continue;
		if (!left->is_known) {
			struct growth growth =
				growth_of(&heap_state(profile)->series.items[number - 1], duration,
					  !is_running(profile, heap->process));

			if (duration < SHORTEST_TREND)
				growth = (struct growth){ .undecided =
								  growth.rate + growth.undecided };
			left->is_known = true;
			left->rate = llround(fmin(growth.rate, HIGHEST_RATE));
			result->undecided_growth =
				llround(fmin((double) result->undecided_growth + growth.undecided,
					     HIGHEST_RATE));
			sums_add_variance(sums, account->site, MEASURE_GROWTH, growth.variance);
		}
		share = llround((double) left->rate * ((double) weight / (double) left->weight));
		sums->sites.items[account->site - 1].sums[MEASURE_GROWTH] += share;
		left->rate -= share;
		left->weight -= weight;
	}
}

void sum_live_blocks(struct sums *sums)
{
	struct heap_result *result = heap_result(sums);
	const struct profile *profile = sums->profile;
	struct unshared_growth *by_series =
		xcalloc(heap_state(profile)->series.count + 1, sizeof(*by_series));
	bool is_any_running = false;

	vector_for_each(item, &result->heaps) {
		is_any_running |=
			(item->heap->blocks.count || heap_state(profile)->has_passed_end) &&
			is_running(profile, item->heap->process);
		if (profile_follows_growth(profile))
			result->growth_duration =
				MAX(result->growth_duration, followed_for(profile, item->heap));
	}
	vector_for_each(item, &result->heaps) {
		if (!is_counted(profile, item->heap->process, is_any_running))
			continue;
		sum_live(sums, item);
		if (profile_follows_growth(profile))
			sum_growth(sums, item->heap, by_series);
	}
	free(by_series);
}
