/* SPDX-License-Identifier: MIT */
#include "tool/analyse/resident/resident_analyser.h"

/* No machine has more, and the sum over many processes must not overflow. */
#define LARGEST_FIGURE (INT64_C(1) << 46)

enum {
	USUAL_PAGE_SHIFT = 12,
	LARGEST_PAGE_SHIFT = 18,
};

static struct memory_history *history_of(const struct profile *profile,
					 const struct process *process)
{
	return annotation_at(&resident_state(profile)->histories, process->number);
}

static int64_t live_bytes_of(const struct profile *profile, const struct process *process)
{
	const struct heap *heap = profile_malloc_heap(profile, process->number);

	return heap ? heap->ledger.live : 0;
}

static void add_size(struct profile *profile, const struct event *event)
{
	const struct process *process = event->thread->process;
	struct resident_state *state = resident_state(profile);
	const struct selector *selector = &profile->selector;

	if (process->end_time || !selector_takes_process(selector, process) ||
	    event->time < selector->begin || event->time > selector->end)
		return;
	rss_series_add(annotation_at(&state->sizes, process->number), profile, event);
	if (state->choice.round && event->resident_size.round == state->choice.round)
		history_of(profile, process)->live_as_round_began = live_bytes_of(profile, process);
}

static void add_fork(struct profile *profile, const struct event *event)
{
	struct memory_history *history = history_of(profile, event->thread->process);
	struct resident_state *state = resident_state(profile);

	if (!hash_map_get(&state->choice.forks, event->page_list_fork.id))
		return;
	if (!event->page_list_fork.is_child) {
		vector_push(&state->legacies, legacy_create(profile, history, event));
		return;
	}
	for (size_t i = state->legacies.count; i--;) {
		struct legacy *legacy = &state->legacies.items[i];

		if (legacy->fork == event->page_list_fork.id) {
			legacy_hand_over(legacy, profile, event->thread->process, history);
			legacy_deinit(legacy);
			*legacy = state->legacies.items[--state->legacies.count];
			return;
		}
	}
}

/* Several processes may share pages, so then each has only its share of them. */
static int64_t figure_of(const struct resident_state *state, int64_t rss, int64_t pss)
{
	return state->choice.processes > 1 ? pss : rss;
}

/* Only in a forged trace do the regions have more than the page list's total. */
static void add_region(struct resident_state *state, const struct event *event)
{
	const int64_t bytes = MIN(figure_of(state, event->region.rss, event->region.pss),
				  state->figure - state->in_regions);

	state->in_regions += bytes;
	page_table_add_region(&state->table, event, bytes);
}

static void begin_page_list(struct profile *profile, const struct event *event)
{
	const struct process *process = event->thread->process;
	struct resident_state *state = resident_state(profile);
	const unsigned shift = process->page_size ? __builtin_ctz(process->page_size) : 0;

	state->counted = NULL;
	page_table_deinit(&state->table);
	if (process->end_time || !selector_takes_process(&profile->selector, process) ||
	    (state->choice.round && event->page_list.round != state->choice.round))
		return;
	if (*event->page_list.failure) {
		state->unread = process;
		state->failure = string_pool_intern(&profile->trace->stacks->strings,
						    event->page_list.failure);
	} else if (state->choice.round) {
		state->counted = process;
		state->figure = MIN(figure_of(state, event->page_list.rss, event->page_list.pss),
				    LARGEST_FIGURE);
		state->in_regions = 0;
		state->table.shift = MIN(MAX(shift, USUAL_PAGE_SHIFT), LARGEST_PAGE_SHIFT);
	}
}

/* A process with no heap has a malloc that no hook has seen, if it has any. */
static enum block_knowledge knowledge_of(const struct profile *profile,
					 const struct process *process)
{
	if (profile->trace->sample_interval || process->has_samples)
		return KNOWS_SAMPLES;
	return history_of(profile, process)->has_whole_past &&
			       profile_malloc_heap(profile, process->number)
		       ? KNOWS_ALL_BLOCKS
		       : KNOWS_LATE_BLOCKS;
}

static enum allocator_kind allocator_of(const struct process *process)
{
	enum allocator_kind kind = ALLOCATOR_GLIBC;

	for (size_t i = 0; process && i < process->modules.mappings.count && !kind; i++)
		kind = allocator_of_module(process->modules.mappings.items[i].module);
	return kind;
}

static void end_page_list(struct profile *profile, const struct event *event)
{
	const struct process *process = event->thread->process;
	const struct memory_history *history = history_of(profile, process);
	struct resident_state *state = resident_state(profile);
	struct resident_totals *totals = &state->totals;
	struct process_split split = {
		.profile = profile,
		.event = event,
		.table = &state->table,
		.history = history,
		.knowledge = knowledge_of(profile, process),
		.allocator = allocator_of(process) ?: allocator_of(history->parent),
		.totals = totals,
	};

	resident_split(&split, state->figure);
	totals->lacks_early_mappings |= !history->has_whole_past;
	totals->swapped += MIN(event->page_list_end.swapped, LARGEST_FIGURE);
	totals->huge += MIN(event->page_list_end.huge, LARGEST_FIGURE);
	totals->hugetlb += MIN(event->page_list_end.hugetlb, LARGEST_FIGURE);
	totals->moved += llabs(live_bytes_of(profile, process) - history->live_as_round_began);
	state->counted = NULL;
}

static void add_to_page_list(struct profile *profile, const struct event *event)
{
	struct resident_state *state = resident_state(profile);

	if (event->kind == EVENT_PAGE_LIST)
		begin_page_list(profile, event);
	else if (event->thread->process != state->counted)
		return;
	else if (event->kind == EVENT_PAGE_LIST_REGION)
		add_region(state, event);
	else if (event->kind == EVENT_PAGE_LIST_PAGES)
		page_table_add_pages(&state->table, event);
	else
		end_page_list(profile, event);
}

static void add_event(struct profile *profile, const struct event *event, uint32_t site)
{
	const struct process *process = event->thread->process;
	struct resident_state *state = resident_state(profile);

	if (event->kind == EVENT_RESIDENT_SIZE) {
		add_size(profile, event);
		return;
	}
	if (event->kind == EVENT_PAGE_LIST_END && profile_rss_series(profile, process))
		rss_series_note_page_list(&state->sizes.items[process->number], event->time);
	if (!profile->selector.selection->wants_page_list)
		return;
	if (!state->has_chosen)
		state->choice = page_list_choose(&profile->selector);
	state->has_chosen = true;
	if (event->kind == EVENT_PROCESS)
		history_of(profile, process)->has_whole_past |=
			!process->is_fork && !process->was_attached &&
			!profile->trace->health.lacks_beginning;
	else if (event->kind == EVENT_PAGE_LIST_FORK)
		add_fork(profile, event);
	else if (event_kind_is_from_outside(event->kind))
		add_to_page_list(profile, event);
	else if (event->time <= state->choice.time)
		memory_history_add(history_of(profile, process), event, site);
}

static void free_state(void *data)
{
	struct resident_state *state = data;

	vector_for_each(series, &state->sizes)
		vector_deinit(&series->points);
	vector_for_each(history, &state->histories)
		memory_history_deinit(history);
	vector_for_each(legacy, &state->legacies)
		legacy_deinit(legacy);
	vector_deinit(&state->sizes);
	vector_deinit(&state->histories);
	vector_deinit(&state->legacies);
	hash_map_deinit(&state->choice.forks);
	page_table_deinit(&state->table);
	vector_deinit(&state->totals.files);
	hash_map_deinit(&state->totals.files_by_path);
}

static bool has_page_list(const struct profile *profile)
{
	return resident_state(profile)->totals.processes;
}

static bool knows_all_blocks(const struct profile *profile)
{
	return has_page_list(profile) &&
	       resident_state(profile)->totals.knowledge == KNOWS_ALL_BLOCKS;
}

static void summarise(const struct sums *sums, struct summary_writer *summary)
{
	summarise_rss(sums, summary);
	if (has_page_list(sums->profile))
		summarise_page_list(sums, summary);
}

static void describe(const struct sums *sums, enum figure_place place,
		     struct figure_writer *figures)
{
	if (place != IN_REPORT)
		return;
	describe_rss(sums, figures);
	if (has_page_list(sums->profile))
		describe_page_list(sums, figures);
}

static void check(caveat_list *caveats, const struct sums *sums, enum quantity measure)
{
	if (measures[measure]->source == EVENT_PAGE_LIST && trace_has(sums->trace, EVENT_PAGE_LIST))
		caveats_of_page_list(caveats, sums, measure);
}

static const struct analyser resident_analyser = {
	.kinds = KIND_BIT(EVENT_PROCESS) | KIND_BIT(EVENT_THREAD_CREATE) | KIND_BIT(EVENT_MMAP) |
		 KIND_BIT(EVENT_MREMAP) | KIND_BIT(EVENT_MUNMAP) | KIND_BIT(EVENT_RESIDENT_SIZE) |
		 KIND_BIT(EVENT_PAGE_LIST) | KIND_BIT(EVENT_PAGE_LIST_REGION) |
		 KIND_BIT(EVENT_PAGE_LIST_PAGES) | KIND_BIT(EVENT_PAGE_LIST_END) |
		 KIND_BIT(EVENT_PAGE_LIST_FORK) | KIND_BIT(EVENT_TRACER_MEMORY),
	.state_size = sizeof(struct resident_state),
	.add_event = add_event,
	.free_state = free_state,
	.check = check,
	.summarise = summarise,
	.describe = describe,
};

const struct measure resident_measure = {
	.name = "resident",
	.title = "bytes resident",
	.unit = UNIT_BYTES,
	.traits = IS_STATE,
	.analyser = &resident_analyser,
	.source = EVENT_PAGE_LIST,
	.record_with = "--resident",
	.is_available = has_page_list,
};

const struct measure pinned_measure = {
	.name = "pinned",
	.title = "free bytes that their blocks keep resident",
	.unit = UNIT_BYTES,
	.traits = IS_STATE,
	.analyser = &resident_analyser,
	.source = EVENT_PAGE_LIST,
	.record_with = "--resident, from the program's start and without --sample",
	.is_available = knows_all_blocks,
	.noun = "block",
	.counted = PINNING_BLOCKS,
};
