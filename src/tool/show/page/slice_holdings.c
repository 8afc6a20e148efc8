/* SPDX-License-Identifier: MIT */
/*
 * Follows what each slice holds. A peak is no sum, so the script finds a selection's peak by
 * replaying these changes. They also give the blocks' lifetimes, without a site for each bin.
 */
#include <stddef.h>
#include <string.h>

#include "tool/model/address_space.h"
#include "tool/show/page/slices.h"

unsigned ledger_kind_of(enum quantity measure)
{
	for (enum quantity peak = 0; peak < MEASURE_COUNT; peak++) {
		if (measure_is(peak, IS_PEAK) &&
		    measures[peak]->analyser == measures[measure]->analyser)
			return peak + 1;
	}
	return 0;
}

/* A free does not say how its block was sampled, but blocks of one size were sampled alike. */
static NOINLINE float miss_of(struct slices *slices, uint32_t site, struct holding change)
{
	uint32_t *bits = hash_map_slot(&slices->misses, hash_number(site) + llabs(change.bytes));
	float miss;

	if (change.blocks > 0) {
		miss = slices->call.weight > 1 ? ledger_miss_of(slices->call.weight) : 0;
		memcpy(bits, &miss, sizeof(miss));
	}
	memcpy(&miss, bits, sizeof(miss));
	return miss;
}

static ALWAYS_INLINE void note_birth(struct slices *slices, uint32_t site)
{
	const struct block birth = { slices->call.address ^ slices->call.heap, slices->call.time,
				     site, 0 };
	struct block *stale;

	if (likely(block_table_add_at_home(&slices->births, birth)))
		return;
	stale = block_table_find(&slices->births, birth.address).block;
	if (stale)
		*stale = birth;
	else
		block_table_add(&slices->births, birth);
}

static ALWAYS_INLINE struct lifetime_sum *lifetime_sum_of(struct slices *slices, uint32_t site,
							  uint32_t bin)
{
	uint32_t *first = &slices->sites.items[site].first_lifetime, number = *first;

	while (number && slices->lifetimes.items[number - 1].bin != bin)
		number = slices->lifetimes.items[number - 1].next;
	if (unlikely(!number)) {
		vector_push(&slices->lifetimes,
			    (struct lifetime_sum){ .bin = bin, .next = *first });
		number = *first = slices->lifetimes.count;
	}
	return &slices->lifetimes.items[number - 1];
}

/* Returns false if the site has no block at this address. */
static ALWAYS_INLINE bool note_death(struct slices *slices, uint32_t site, uint64_t address,
				     struct holding change, float miss)
{
	const struct block_place place =
		block_table_find(&slices->births, address ^ slices->call.heap);
	struct lifetime_sum *sum;

	if (!place.block || place.block->account != site)
		return false;
	sum = lifetime_sum_of(
		slices, site,
		bin_of(GROUP_LIFETIME, MAX(slices->call.time - place.block->size, 0)));
	block_table_remove(&slices->births, place);
	sum->freed.bytes -= change.bytes;
	sum->freed.blocks -= change.blocks;
	if (unlikely(miss > 0)) {
		sum->variance_of_bytes += sample_variance(change.bytes, miss);
		sum->variance_of_blocks += sample_variance(change.blocks, miss);
	}
	return true;
}

/* An allocation also ends a block that is still at its address, since the free was not seen. */
static ALWAYS_INLINE void follow_lifetime(struct slices *slices, uint32_t site,
					  struct holding change, float miss)
{
	const struct block_call *call = &slices->call;

	if (change.blocks > 0) {
		if (!call->is_restated)
			note_birth(slices, site);
	} else if (!call->old_address ||
		   !note_death(slices, site, call->old_address, change, miss)) {
		note_death(slices, site, call->address, change, miss);
	}
}

static NOINLINE void note_in_order(struct slices *slices, const struct holding_change *noted)
{
	if (slices->in_order.count < MOST_CHANGES_IN_ORDER) {
		vector_push(&slices->in_order, *noted);
		return;
	}
	vector_deinit(&slices->in_order);
	slices->in_order = (change_list){ 0 };
	slices->has_all_changes = false;
}

void holdings_note_change(void *data, uint32_t site, struct holding change)
{
	struct slices *slices = data;
	const bool is_sampled = slices->whole->trace->sample_interval && slices->call.heap;
	const float miss = unlikely(is_sampled) ? miss_of(slices, site, change) : 0;
	const double variance =
		unlikely(miss > 0) ? sample_variance(change.bytes, change.blocks > 0 ? miss : -miss)
				   : 0;
	const struct holding_change noted = { site, slices->call.slot, change, variance };
	uint32_t *latest = &slices->sites.items[site].latest_change;
	struct holding_change *sum = *latest ? &slices->by_slot.items[*latest - 1] : NULL;

	if (likely(sum && sum->slot == noted.slot)) {
		sum->change.bytes += change.bytes;
		sum->change.blocks += change.blocks;
		sum->variance += variance;
	} else {
		vector_push(&slices->by_slot, noted);
		*latest = slices->by_slot.count;
	}
	if (slices->has_all_changes)
		note_in_order(slices, &noted);
	if (slices->slicing->has_histograms && slices->call.heap)
		follow_lifetime(slices, site, change, miss);
}

struct peak_counter {
	struct slices *slices;
	enum quantity measure;
};

/* The kernel's count adds to the peak of an address space, but is in none of its accounts. */
static void count_unattributed_mappings(struct slices *slices, const struct ledger *ledger)
{
	const struct address_space *space =
		(const void *) ((const char *) ledger - offsetof(struct address_space, ledger));

	if (!space->unattributed_site)
		return;
	sums_count(&slices->sums, space->unattributed_site, MEASURE_MAPPED, space->unattributed);
	slices->sites.items[space->unattributed_site].ledger = ledger_kind_of(MEASURE_MAPPED);
	slices->sites.items[space->unattributed_site].flags |= SLICE_IS_LEFTOVER;
}

static void count_own_peak(void *data, const struct process *process, const struct ledger *ledger)
{
	const struct peak_counter *counter = data;
	const unsigned kind = ledger_kind_of(counter->measure);

	(void) process;
	sums_count_peak(&counter->slices->sums, ledger, counter->measure);
	vector_for_each(account, &ledger->accounts)
		counter->slices->sites.items[account->site].ledger = kind;
	if (counter->measure == MEASURE_MAPPED)
		count_unattributed_mappings(counter->slices, ledger);
}

void holdings_finish(struct slices *slices)
{
	struct sums *sums = &slices->sums;

	for (enum quantity measure = 0; sums->sites.items && measure < MEASURE_COUNT; measure++) {
		if (!measure_is(measure, IS_PEAK) || !profile_can_measure(sums->profile, measure))
			continue;
		vector_for_each(site, &sums->sites)
			site->sums[measure] = site->sums[count_of(measure)] = 0;
		vector_for_each(variances, &sums->variances)
			variances->of[measure] = 0;
		measures[measure]->analyser->visit_ledgers(
			sums, count_own_peak, &(struct peak_counter){ slices, measure });
	}
}
