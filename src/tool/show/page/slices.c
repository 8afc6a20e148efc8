/* SPDX-License-Identifier: MIT */
#include "tool/show/page/slices.h"

#include <string.h>

#include "tool/analyse/time/function_analyser.h"

/* More would not fit in the page, or be too slow in it. */
enum {
	MOST_SITES = 1200000,
	MOST_PHASES = 20000,
	MOST_CHANGES_BY_SLOT = 4000000,
	MOST_CHANGES_IN_ORDER = 4000000,
};

static bool is_too_fine(const struct slices *slices)
{
	return slices->profile.sites.count > MOST_SITES ||
	       slices->phases.strings.count > MOST_PHASES ||
	       slices->by_slot.count > MOST_CHANGES_BY_SLOT;
}

/* Events come in order, so the slot is nearly always the last event's. */
static uint32_t slot_of(const struct slices *slices, int64_t time)
{
	const time_list *edges = &slices->slicing->edges;
	size_t next = slices->slot / 2;

	time -= slices->whole->first_time;
	while (next && edges->items[next - 1] >= time)
		next--;
	while (next < edges->count && edges->items[next] < time)
		next++;
	return 2 * next + (next < edges->count && edges->items[next] == time);
}

static bool has_size(enum event_kind kind)
{
	return kind == EVENT_ALLOC || kind == EVENT_REALLOC || kind == EVENT_MMAP ||
	       kind == EVENT_MREMAP || kind == EVENT_THREAD_CREATE;
}

static uint32_t choose_slice(struct profile *profile, uint32_t stack, const struct event *event)
{
	struct slices *slices = (struct slices *) profile;
	struct slice slice = {
		.thread = event->thread->number,
		.slot = slot_of(slices, event->time) & ~(uint32_t) slices->is_passing_time,
		.group = selector_group(&profile->selector, event),
		.phase = annotation_at(&slices->threads, event->thread->number)->phase,
	};
	uint32_t *number;

	if (slices->slicing->has_histograms && has_size(event->kind))
		slice.size_bin = bin_of(GROUP_SIZE, event_size(event));
	number = hash_map_slot(&slices->by_identity, hash_buffer(&slice, sizeof(slice), 0));
	if (!*number) {
		vector_push(&slices->list, slice);
		*number = slices->list.count;
	}
	return profile_site_in_part(profile, stack, event, *number - 1);
}

static void note_change(void *data, uint32_t site, struct holding change)
{
	struct slices *slices = data;
	struct holding_change noted = { site, slices->slot, change };
	uint32_t *latest = annotation_at(&slices->latest_changes, site);

	if (*latest && slices->by_slot.items[*latest - 1].slot == slices->slot) {
		slices->by_slot.items[*latest - 1].change.bytes += change.bytes;
		slices->by_slot.items[*latest - 1].change.blocks += change.blocks;
	} else {
		vector_push(&slices->by_slot, noted);
		*latest = slices->by_slot.count;
	}
	if (slices->in_order.count == MOST_CHANGES_IN_ORDER) {
		vector_deinit(&slices->in_order);
		slices->in_order = (change_list){ 0 };
		slices->has_all_changes = false;
	}
	if (slices->has_all_changes)
		vector_push(&slices->in_order, noted);
}

/* The time in a function is shared out over the slots that it lasted. */
static void pass_time(struct slices *slices, const struct event *event, uint32_t entry_name)
{
	const int64_t clock = functions_clock(&slices->profile, event->thread);
	struct event step = { .kind = EVENT_FUNCTION_ENTRY,
			      .name = entry_name,
			      .thread = event->thread };

	if (!clock)
		return;
	slices->is_passing_time = true;
	for (size_t edge = (slot_of(slices, clock) + 1) / 2; edge < slices->slot / 2; edge++) {
		step.time = slices->whole->first_time + slices->slicing->edges.items[edge];
		functions_pass_time(&slices->profile, &step);
	}
	step.time = event->time;
	functions_pass_time(&slices->profile, &step);
	slices->is_passing_time = false;
}

/* Returns whether the pair's first stretch has opened, or its last has closed. */
static bool pass_tracepoint(uint32_t *depths, size_t count, size_t passed)
{
	bool has_changed = false;

	for (size_t other = 0; other < count; other++) {
		uint32_t *closed = &depths[other * count + passed];

		if (other != passed && *closed)
			has_changed |= !--*closed;
		has_changed |= !depths[passed * count + other]++;
	}
	depths[passed * count + passed] = 1;
	return has_changed;
}

static void advance_phase(struct slices *slices, struct sliced_thread *thread, uint32_t name)
{
	const size_t count = slices->slicing->tracepoints.count;
	size_t passed = 0;
	char *digits;

	while (passed < count && slices->slicing->tracepoints.items[passed] != name)
		passed++;
	if (passed == count)
		return;
	thread->depths = thread->depths ?: xcalloc(count * count, sizeof(*thread->depths));
	if (!pass_tracepoint(thread->depths, count, passed))
		return;
	digits = xcalloc(count * count + 1, 1);
	for (size_t pair = 0; pair < count * count; pair++)
		digits[pair] = thread->depths[pair] ? '1' : '0';
	thread->phase = string_pool_add(&slices->phases, digits);
	free(digits);
}

static bool add_event(void *data, const struct event *event)
{
	struct slices *slices = data;
	struct sliced_thread *thread;

	/* A recording that is still running has grown since. */
	if (slices->trace.event_count > slices->whole->event_count ||
	    event->thread->number > slices->whole->processes.threads.count)
		return false;
	thread = annotation_at(&slices->threads, event->thread->number);
	slices->slot = slot_of(slices, event->time);
	if (thread->entry_name)
		pass_time(slices, event, thread->entry_name);
	profile_add(&slices->profile, event);
	thread = &slices->threads.items[event->thread->number];
	if (event->kind == EVENT_FUNCTION_ENTRY)
		thread->entry_name = event->name;
	else if (event->kind == EVENT_TRACEPOINT)
		advance_phase(slices, thread, event->name);
	return !is_too_fine(slices);
}

struct peak_counter {
	struct sums *sums;
	enum quantity measure;
};

static void count_own_peak(void *data, const struct process *process, const struct ledger *ledger)
{
	const struct peak_counter *counter = data;

	(void) process;
	sums_count_peak(counter->sums, ledger, counter->measure);
}

static void count_own_peaks(struct sums *sums)
{
	for (enum quantity measure = 0; sums->sites.items && measure < MEASURE_COUNT; measure++) {
		if (!measure_is(measure, IS_PEAK))
			continue;
		vector_for_each(site, &sums->sites)
			site->sums[measure] = site->sums[count_of(measure)] = 0;
		vector_for_each(variances, &sums->variances)
			variances->of[measure] = 0;
		measures[measure]->analyser->visit_ledgers(sums, count_own_peak,
							   &(struct peak_counter){ sums, measure });
	}
}

bool slices_read(struct slices *slices, const struct report *report, const struct sums *whole,
		 const struct slicing *slicing)
{
	*slices = (struct slices){
		.slicing = slicing,
		.whole = whole->trace,
		.trace = { .path = whole->trace->path, .stacks = whole->trace->stacks },
		.has_all_changes = !report->base,
		.ledger_observer = { note_change, slices },
	};
	profile_init_part(&slices->profile, &slices->trace, whole->profile->selector.selection);
	slices->profile.choose_site = choose_slice;
	slices->profile.grouping = slicing->has_histograms ? GROUP_LIFETIME : GROUP_NONE;
	slices->profile.observer.ledgers = &slices->ledger_observer;
	report->read_again(report, &slices->trace, add_event, slices);
	if (is_too_fine(slices))
		return false;
	sums_init_final(&slices->sums, &slices->profile, report->suppressions);
	count_own_peaks(&slices->sums);
	return true;
}

void slices_deinit(struct slices *slices)
{
	sums_deinit(&slices->sums);
	profile_deinit(&slices->profile);
	trace_info_deinit(&slices->trace);
	vector_deinit(&slices->list);
	string_pool_deinit(&slices->phases);
	vector_deinit(&slices->by_slot);
	vector_deinit(&slices->in_order);
	hash_map_deinit(&slices->by_identity);
	vector_deinit(&slices->latest_changes);
	vector_for_each(thread, &slices->threads)
		free(thread->depths);
	vector_deinit(&slices->threads);
}
