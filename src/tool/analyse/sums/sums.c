/* SPDX-License-Identifier: MIT */
#include "tool/analyse/sums/sums.h"

#include "tool/analyse/sums/time/profile_time.h"
#include "tool/analyse/sums/time/wait_accounts.h"

struct summer {
	struct sums *sums;
	const struct suppressions *suppressions;
	struct ownership ownership;
};

static void count(struct sums *sums, uint32_t site, enum quantity quantity, int64_t amount)
{
	sums->sites.items[site - 1].sums[quantity] += amount;
}

static void add_holding(struct holding *sum, struct holding part)
{
	sum->bytes += part.bytes;
	sum->blocks += part.blocks;
}

static bool is_kept_until_exit(const struct profile *profile, struct ownership *ownership,
			       uint32_t stack, struct holding held)
{
	if (profile->selector.selection->includes_internals)
		return false;
	/* What a constructor allocates, its destructor frees, too late for LTTng's wrapper. */
	return is_kept_by_runtime(ownership, stack, held) ||
	       (!profile->trace->has_late_frees &&
		ownership_of_callers(ownership, stack) & UNDER_LOADER);
}

bool would_be_leak(struct profile *profile, const struct suppressions *suppressions, uint32_t stack,
		   const struct event *event)
{
	bool may_be_kept = !event->heap && event->kind != EVENT_THREAD_CREATE;

	if (may_be_kept && is_kept_until_exit(profile, &profile->selector.ownership, stack,
					      (struct holding){ (int64_t) event->size, 1 }))
		return false;
	return !suppressions_cover(suppressions, profile->trace->stacks, stack,
				   event->heap ? 0 : event->name);
}

/* Returns false if it is suppressed. */
static bool count_leak(struct summer *summer, struct heap_sums *heap, uint32_t number,
		       struct holding held)
{
	struct sums *sums = summer->sums;
	const struct site *site = &sums->sites.items[number - 1];

	if (suppressions_cover(summer->suppressions, sums->trace->stacks, site->stack,
			       site->heap ? 0 : site->event)) {
		add_holding(&sums->suppressed, held);
		return false;
	}
	add_holding(&heap->leaked, held);
	count(sums, number, MEASURE_LEAKS, held.bytes);
	count(sums, number, LEAKED_BLOCKS, held.blocks);
	return true;
}

static void count_leaks(struct summer *summer, struct heap_sums *item)
{
	struct sums *sums = summer->sums;
	const struct heap *heap = item->heap;

	vector_for_each(account, &heap->ledger.accounts) {
		uint32_t stack = sums->sites.items[account->site - 1].stack;

		if (!account->now.blocks)
			continue;
		if (!heap->name &&
		    is_kept_until_exit(sums->profile, &summer->ownership, stack, account->now)) {
			add_holding(&sums->kept, account->now);
		} else if (count_leak(summer, item, account->site, account->now)) {
			sums_add_variance(sums, account->site, MEASURE_LEAKS, account->variance);
			sums->may_miss_destructors |=
				!heap->name && !sums->trace->has_late_frees &&
				ownership_of_callers(&summer->ownership, stack) & THROUGH_LIBRARY;
		}
	}
}

/*
 * libc keeps every thread's table, and hands it on once the thread has been joined. So the table
 * of a thread that never was is charged to that thread's creation, whoever first allocated it.
 */
static void count_unjoined_threads(struct summer *summer)
{
	struct sums *sums = summer->sums;
	const struct profile *profile = sums->profile;
	VECTOR(int) unreleased = { 0 };

	/* No more than were created and not released, even if some handle was misread. */
	vector_for_each(thread, &profile->joinable_threads)
		*annotation_at(&unreleased, thread->process->number) += thread->unreleased;
	vector_for_each(thread, &profile->joinable_threads) {
		uint32_t heap = hash_map_get(&profile->heaps_by_key,
					     hash_pair_key(thread->process->number, 0));

		if (thread->unreleased < 1 ||
		    (*annotation_at(&unreleased, thread->process->number))-- < 1)
			continue;
		if (!thread->site || !thread->table_bytes || !heap ||
		    thread->process->ended_in_exec || thread->process->was_left_running ||
		    profile->selector.selection->includes_internals)
			continue;
		sums->unjoined_threads +=
			count_leak(summer, &sums->heaps.items[heap - 1], thread->site,
				   (struct holding){ thread->table_bytes, 1 });
		if (sums->kept.bytes >= thread->table_bytes)
			add_holding(&sums->kept, (struct holding){ -thread->table_bytes, -1 });
	}
	vector_deinit(&unreleased);
}

static int compare_heaps(const void *left, const void *right)
{
	const struct heap *a = ((const struct heap_sums *) left)->heap;
	const struct heap *b = ((const struct heap_sums *) right)->heap;

	if (a->ledger.peak != b->ledger.peak)
		return a->ledger.peak < b->ledger.peak ? 1 : -1;
	if (a->process != b->process)
		return a->process->number < b->process->number ? -1 : 1;
	return (a->name > b->name) - (a->name < b->name);
}

static void sum_heaps(struct summer *summer)
{
	struct sums *sums = summer->sums;
	const struct ledger *highest;

	vector_for_each(heap, &sums->profile->heaps)
		vector_push(&sums->heaps, (struct heap_sums){ .heap = *heap });
	if (!sums->heaps.count)
		return;
	vector_for_each(item, &sums->heaps) {
		/* A pool that is reset hands its addresses out again without freeing them. */
		if (!item->heap->name)
			sums->missing_frees += item->heap->owed;
		if (!item->heap->process->ended_in_exec && !item->heap->process->was_left_running)
			count_leaks(summer, item);
	}
	count_unjoined_threads(summer);
	qsort(sums->heaps.items, sums->heaps.count, sizeof(struct heap_sums), compare_heaps);
	highest = &sums->heaps.items[0].heap->ledger;
	vector_for_each(account, &highest->accounts) {
		struct holding held = ledger_at_peak(highest, account);

		count(sums, account->site, MEASURE_PEAK, held.bytes);
		count(sums, account->site, PEAK_BLOCKS, held.blocks);
		sums_add_variance(sums, account->site, MEASURE_PEAK,
				  ledger_variance_at_peak(highest, account));
	}
}

static int64_t peak_of(const struct address_space *space)
{
	return space->ledger.peak + (space->unattributed_site ? space->unattributed : 0);
}

static void sum_mappings(struct sums *sums)
{
	const struct address_space *highest = NULL;
	int64_t most = 0;

	vector_for_each(space, &sums->profile->spaces) {
		if (!*space)
			continue;
		if (!highest || peak_of(*space) > peak_of(highest))
			highest = *space;
		most = MAX(most, (*space)->ledger.peak + (*space)->unattributed);
		if ((*space)->process->ended_in_exec)
			continue;
		vector_for_each(account, &(*space)->ledger.accounts)
			count(sums, account->site, MEASURE_STILL_MAPPED, account->now.bytes);
	}
	if (!highest)
		return;
	vector_for_each(account, &highest->ledger.accounts)
		count(sums, account->site, MEASURE_MAPPED,
		      ledger_at_peak(&highest->ledger, account).bytes);
	if (highest->unattributed_site)
		count(sums, highest->unattributed_site, MEASURE_MAPPED, highest->unattributed);
	sums->leftover_of_mappings = (struct leftover){ peak_of(highest) - highest->ledger.peak,
							most - peak_of(highest) };
}

/* A lock that was never acquired, as in a deadlock, is waited for until the trace ends. */
static void sum_open_waits(struct sums *sums)
{
	vector_for_each(activity, &sums->profile->activities) {
		int64_t wait = profile_open_wait(sums->profile, activity);

		if (wait >= 0) {
			count(sums, activity->request_site, MEASURE_LOCK_WAIT, wait);
			count(sums, activity->request_site, LOCK_WAITS, 1);
		}
	}
}

/* Whoever asks about a stretch, a thread or a function wants all of its time. */
static void set_idle_time_apart(struct sums *sums)
{
	const struct selection *selection = sums->profile->selector.selection;
	int64_t duration = sums->trace->last_time - sums->trace->first_time;

	if (selection->includes_internals || selection->opening_event || selection->focus.count ||
	    selection_picks_threads(selection))
		return;
	vector_for_each(site, &sums->sites) {
		if (idle_pools_hold(&sums->pools, site->stack, duration)) {
			sums->idle_time += site->sums[MEASURE_WAIT];
			site->sums[MEASURE_WAIT] = site->sums[WAITS] = 0;
		}
	}
}

static void sum_totals(struct sums *sums)
{
	const struct call_tree *tree = &sums->trace->stacks->tree;
	uint8_t *roots = xcalloc(tree->nodes.count, 1);

	for (uint32_t node = 0; node < tree->nodes.count; node++)
		roots[node] = is_root(node) ? node : roots[call_tree_caller(tree, node)];
	vector_for_each(site, &sums->sites) {
		for (int i = 0; i < QUANTITY_COUNT; i++)
			sums->totals[i] += site->sums[i];
		sums->events_by_root[roots[site->stack]] += site->sums[MEASURE_EVENTS];
	}
	free(roots);
}

static void init_one(struct sums *sums, const struct profile *profile,
		     const struct suppressions *suppressions, site_list sites)
{
	struct summer summer = { sums, suppressions, { .stacks = profile->trace->stacks } };

	*sums = (struct sums){ .profile = profile, .trace = profile->trace, .sites = sites };
	vector_for_each(variances, &profile->variances)
		vector_push(&sums->variances, *variances);
	idle_pools_init_from(&sums->pools, &profile->pools);
	sums->unreturned_waits = profile->unreturned_waits;
	sum_unended_waits(sums);
	sum_mappings(sums);
	sum_lost_blocks(sums, suppressions, &summer.ownership);
	if (sums->sites.count) {
		sum_open_waits(sums);
		set_idle_time_apart(sums);
		sum_heaps(&summer);
		sum_live_blocks(sums);
		sum_totals(sums);
	}
	ownership_deinit(&summer.ownership);
}

static site_list copy_sites(const struct profile *profile)
{
	site_list copy = { 0 };

	vector_for_each(site, &profile->sites)
		vector_push(&copy, *site);
	return copy;
}

static void init_both(struct sums *sums, const struct profile *profile,
		      const struct suppressions *suppressions, site_list sites)
{
	init_one(sums, profile, suppressions, sites);
	if (profile->overlooked) {
		sums->overlooked = xcalloc(1, sizeof(*sums));
		init_one(sums->overlooked, profile->overlooked, suppressions,
			 copy_sites(profile->overlooked));
	}
}

void sums_init(struct sums *sums, const struct profile *profile,
	       const struct suppressions *suppressions)
{
	init_both(sums, profile, suppressions, copy_sites(profile));
}

void sums_init_final(struct sums *sums, struct profile *profile,
		     const struct suppressions *suppressions)
{
	site_list sites = profile->sites;

	profile->sites = (site_list){ 0 };
	init_both(sums, profile, suppressions, sites);
}

static void deinit_one(struct sums *sums)
{
	vector_deinit(&sums->sites);
	vector_deinit(&sums->variances);
	vector_deinit(&sums->heaps);
	idle_pools_deinit(&sums->pools);
}

void sums_deinit(struct sums *sums)
{
	if (sums->overlooked)
		deinit_one(sums->overlooked);
	free(sums->overlooked);
	deinit_one(sums);
}
