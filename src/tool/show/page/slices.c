/* SPDX-License-Identifier: MIT */
#include <string.h>

#include "tool/analyse/heap/heap_analyser.h"
#include "tool/analyse/time/function_analyser.h"
#include "tool/show/page/slice_keys.h"

enum {
	/* More than these would not fit in the page, or would be too slow in it. */
	MOST_SITES = 1200000,
	MOST_PHASES = 20000,
	MOST_CHANGES_BY_SLOT = 4000000,

	/*
	 * The edges may add one site for so many events, which keeps the page within three times
	 * the time of a plain report. A short trace gets the least number of sites instead.
	 */
	EVENTS_PER_OPTIONAL_SITE = 200,
	EVENTS_PER_IMPORTANT_SITE = 64,
	LEAST_OPTIONAL_SITES = 50000,
	LEAST_IMPORTANT_SITES = 100000,
};

static bool is_too_fine(const struct slices *slices)
{
	return slices->profile.sites.count > MOST_SITES ||
	       slices->phases.strings.count > MOST_PHASES ||
	       slices->by_slot.count > MOST_CHANGES_BY_SLOT;
}

/* The sites are allowed in proportion to the events read, so that the end gets its edges too. */
static enum edge_priority affordable_priority(const struct slices *slices)
{
	const double events = (double) slices->whole->trace->event_count + 1;
	const double share = 0.1 + 0.9 * (double) slices->events_read / events;
	const double count = (double) slices->profile.sites.count;
	const double unsliced = (double) slices->whole->sites.count;
	const double optional = MAX(LEAST_OPTIONAL_SITES, events / EVENTS_PER_OPTIONAL_SITE);
	const double important = MAX(LEAST_IMPORTANT_SITES, events / EVENTS_PER_IMPORTANT_SITE);

	if (count > unsliced + share * MIN(important, MOST_SITES * 0.6))
		return EDGE_ESSENTIAL;
	return count > share * (unsliced + MIN(optional, MOST_SITES * 0.3)) ? EDGE_IMPORTANT
									    : EDGE_OPTIONAL;
}

void slices_pass_edges(struct slices *slices, int64_t time)
{
	struct hash_map *known = &slices->sites_of_slot;
	const size_t count = slices->slots.edges.count;

	slots_decide(&slices->slots, time, affordable_priority(slices));
	/* Clearing a map that is nearly empty would cost more than it saves. */
	if (slices->slots.edges.count > count && known->count > known->capacity / 8) {
		memset(known->entries, 0, known->capacity * sizeof(*known->entries));
		known->count = 0;
	}
}

/* An analyser may derive a site from another with profile_site_in_group. It has that one's slice.
 */
static void adopt_derived_sites(struct slices *slices, const site_list *sites)
{
	while (slices->sites.count <= sites->count) {
		const uint32_t origin = sites->items[slices->sites.count - 1].part;
		const struct slice slice = slices->sites.items[origin].slice;

		vector_push(&slices->sites, (struct sliced_site){ .slice = slice });
	}
}

static NOINLINE uint32_t add_site(struct slices *slices, uint64_t key, uint32_t stack,
				  const struct event *event, const struct slice *slice)
{
	const uint32_t number = slices->profile.sites.count + 1;

	adopt_derived_sites(slices, &slices->profile.sites);
	vector_push(&slices->profile.sites,
		    (struct site){ .stack = stack,
				   .event = event->name,
				   .label = event->label,
				   .part = number,
				   .is_allocation = event_kind_allocates(event->kind) });
	vector_push(&slices->sites, (struct sliced_site){ .slice = *slice });
	return *hash_map_slot(&slices->sites_of_slot, key) = number;
}

/* A slice may get a second site after the map has been emptied. rows.c merges the two. */
uint32_t slices_site(struct slices *slices, uint32_t stack, const struct event *event,
		     uint32_t holder)
{
	const struct sliced_thread *thread = annotation_at(&slices->threads, event->thread->number);
	/* The time that passes up to an edge belongs to the slot before that edge. */
	const uint32_t mask = ~(uint32_t) slices->is_passing_time;
	const struct slice slice = {
		.thread = event->thread->number,
		.slot = slot_of(slices,
				event->time - (event->kind == EVENT_ALLOC ? event->age : 0)) &
			mask,
		/* The trace does not show what a thread was in before a restatement. */
		.phase = event->age ? 0 : thread->phase.number,
		.size_bin = size_bin_of(slices, event->kind, event_size(event)),
		.group = selector_group(&slices->profile.selector, event),
		.holder = holder,
	};
	const uint64_t key =
		key_of_site(key_of_run(&slice, event->label), stack, event->name, slice.size_bin);

	return hash_map_get(&slices->sites_of_slot, key)
		       ?: add_site(slices, key, stack, event, &slice);
}

static ALWAYS_INLINE struct block_call call_of(struct slices *slices, const struct event *event)
{
	return (struct block_call){ .time = event->time,
				    .heap = heap_key_of(event->thread, event->label),
				    .address = event->block.address,
				    .old_address = event->block.old_address,
				    .weight = event->block.weight,
				    .is_restated = event->age,
				    .slot = slot_of(slices, event->time - event->age) };
}

static uint32_t choose_site(struct profile *profile, uint32_t stack, const struct event *event)
{
	struct slices *slices = (struct slices *) profile;
	const uint32_t site = slices_site(slices, stack, event, 0);

	if (event->kind == EVENT_WAIT_ACCOUNT)
		waits_note_account(slices, event, site);
	return site;
}

/* Shares the time in a function out over the slots that it lasted. */
static void pass_time(struct slices *slices, const struct event *event, uint32_t entry_name)
{
	const int64_t clock = functions_clock(&slices->profile, event->thread);
	struct event step = { .kind = EVENT_FUNCTION_ENTRY,
			      .name = entry_name,
			      .thread = event->thread };
	size_t end = slot_of(slices, event->time) / 2;

	if (!clock)
		return;
	slices->is_passing_time = true;
	for (size_t edge = (slot_of(slices, clock) + 1) / 2; edge < end; edge++) {
		step.time = slices->whole->trace->first_time + slices->slots.edges.items[edge];
		functions_pass_time(&slices->profile, &step);
	}
	step.time = event->time;
	functions_pass_time(&slices->profile, &step);
	slices->is_passing_time = false;
}

/* A recording that is still running has grown since the first reading. */
static bool is_new(const struct slices *slices, const struct thread *thread)
{
	return thread->number > slices->whole->trace->processes.threads.count;
}

static bool add_event(void *data, const struct event *event)
{
	struct slices *slices = data;
	struct sliced_thread *thread;

	if (slices->trace.event_count > slices->whole->trace->event_count ||
	    is_new(slices, event->thread))
		return false;
	slices->events_read++;
	slices->event = event;
	slices->call = event_kind_is_of_heap(event->kind)
			       ? call_of(slices, event)
			       : (struct block_call){ .slot = slot_of(slices, event->time) };
	slices->slicing->watch(slices->slicing->watcher, event);
	thread = annotation_at(&slices->threads, event->thread->number);
	if (thread->entry_name)
		pass_time(slices, event, thread->entry_name);
	profile_add(&slices->profile, event);
	thread = &slices->threads.items[event->thread->number];
	if (event->kind == EVENT_FUNCTION_ENTRY)
		thread->entry_name = event->name;
	else if (event->kind == EVENT_TRACEPOINT)
		phase_advance(&thread->phase, &slices->phases, &slices->slicing->tracepoints,
			      event->name);
	slices->event = NULL;
	return !is_too_fine(slices);
}

/* A batch cannot stop the reading, so the trace must not have grown. */
static bool takes_calls(void *data)
{
	const struct slices *slices = data;
	const struct profile *first = slices->whole->profile;

	return profile_takes_calls(first) && first->trace->health.is_finished;
}

static bool takes_calls_of(void *data, uint32_t stack)
{
	return profile_takes_calls_of(&((struct slices *) data)->profile, stack);
}

static void add_calls(void *data, const struct plain_call *calls, size_t count)
{
	struct slices *slices = data;

	slices->events_read += count;
	for (const struct plain_call *call = calls; call < calls + count && !is_too_fine(slices);)
		call = slices_add_run(slices, call, calls + count);
}

bool slices_read(struct slices *slices, const struct report *report, const struct sums *whole,
		 const struct slicing *slicing)
{
	*slices = (struct slices){
		.slicing = slicing,
		.whole = whole,
		.trace = { .path = whole->trace->path, .stacks = whole->trace->stacks },
		.has_all_changes = !report->base &&
				   (whole->trace->sample_interval ||
				    2 * whole->totals[MEASURE_ALLOCATIONS] < MOST_CHANGES_IN_ORDER),
		.ledger_observer = { holdings_note_change, slices },
	};
	slots_init(&slices->slots, slicing->edges);
	vector_push(&slices->sites, (struct sliced_site){ .slice.thread = 1 });
	for (size_t size = 0; size < SIZES_IN_TABLE; size++)
		slices->size_bins[size] = bin_of(GROUP_SIZE, size);
	profile_init_part(&slices->profile, &slices->trace, whole->profile->selector.selection);
	slices->profile.choose_site = choose_site;
	slices->profile.observer = (struct profile_observer){
		.span = whole->trace->has_watched_waits ? waits_note_span : NULL,
		.data = slices,
		.ledgers = &slices->ledger_observer,
	};
	slicing->read(report, &slices->trace,
		      &(struct page_listener){ add_event, takes_calls, takes_calls_of, add_calls,
					       slices });
	if (is_too_fine(slices))
		return false;
	slots_decide(&slices->slots, INT64_MAX, EDGE_OPTIONAL);
	profile_show_open_spans(&slices->profile);
	sums_init_final(&slices->sums, &slices->profile, report->suppressions);
	adopt_derived_sites(slices, &slices->sums.sites);
	holdings_finish(slices);
	waits_finish(slices);
	return true;
}

void slices_deinit(struct slices *slices)
{
	sums_deinit(&slices->sums);
	profile_deinit(&slices->profile);
	trace_info_deinit(&slices->trace);
	vector_deinit(&slices->sites);
	slots_deinit(&slices->slots);
	string_pool_deinit(&slices->phases);
	vector_deinit(&slices->by_slot);
	vector_deinit(&slices->in_order);
	vector_deinit(&slices->lifetimes);
	vector_deinit(&slices->long_waits);
	hash_map_deinit(&slices->sites_of_slot);
	vector_for_each(thread, &slices->threads)
		free(thread->phase.depths);
	vector_deinit(&slices->threads);
	block_table_deinit(&slices->births);
	hash_map_deinit(&slices->misses);
	vector_deinit(&slices->short_waits);
}
