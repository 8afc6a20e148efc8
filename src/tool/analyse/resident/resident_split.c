/* SPDX-License-Identifier: MIT */
#include "tool/analyse/resident/resident_split.h"

#include <math.h>
#include <string.h>

#include "common/format/tracer_library.h"
#include "tool/analyse/resident/resident_blocks.h"

enum {
	/* An allocator reaches mmap by another path for its bookkeeping than for blocks. */
	FRAMES_OF_PATH = 3,
	USUAL_THREAD_STACK = 8 << 20,
	SMALLEST_ARENA_END = 128 << 10, /* glibc leaves this much at the end of any heap */
};

const char *const resident_part_names[PART_COUNT] = {
	"live",	  "pinned", "returnable", "undivided",	 "mapped",
	"stacks", "files",  "tracer",	  "unexplained",
};

/* Whether the selection takes events by their thread, name or time, which a page does not have. */
static bool selects_only_events(const struct selection *selection)
{
	return selection_picks_threads(selection) || selection->events.count ||
	       selection->opening_event || selection->field_tests.count;
}

uint32_t resident_site_of(const struct process_split *split, uint32_t stack, enum event_kind kind)
{
	struct profile *profile = split->profile;
	struct event event = { .kind = kind,
			       .name = split->event->name,
			       .time = split->event->time,
			       .thread = split->event->thread,
			       .stack = stack };

	return !selects_only_events(profile->selector.selection) &&
			       selector_takes_stack(&profile->selector, stack)
		       ? profile_site(profile, stack, &event)
		       : 0;
}

static uint32_t add_name(struct stack_table *stacks, uint32_t caller, const char *name)
{
	return call_tree_add(&stacks->tree, caller,
			     stack_table_add_frame(stacks, FRAME_NAME, NULL,
						   string_pool_add(&stacks->strings, name)));
}

/* A part that has no stacks is a row with its name in brackets. The path may be NULL. */
static void count_row(const struct process_split *split, enum resident_part part, const char *path,
		      int64_t bytes)
{
	struct stack_table *stacks = split->profile->trace->stacks;
	char *name = xformat("[%s]", resident_part_names[part]);
	uint32_t stack = add_name(stacks, ROOT_COMPLETE, name);

	if (path)
		stack = add_name(stacks, stack, path);
	if (bytes)
		profile_count(split->profile, resident_site_of(split, stack, EVENT_PAGE_LIST),
			      MEASURE_RESIDENT, bytes);
	free(name);
}

/* Returns the whole bytes by which the part has grown, so that its rows add up to it. */
static int64_t add_to_part(struct process_split *split, enum resident_part part, double bytes)
{
	const int64_t before = llround(split->parts[part]);

	return llround(split->parts[part] += bytes) - before;
}

static void add_file(struct process_split *split, const char *path, double amount)
{
	struct string_pool *strings = &split->profile->trace->stacks->strings;
	struct resident_totals *totals = split->totals;
	uint32_t *place;
	int64_t bytes;

	if (amount <= 0)
		return;
	if (tracer_library_of(path)) {
		add_to_part(split, PART_TRACER, amount);
		return;
	}
	place = hash_map_slot(&totals->files_by_path, string_pool_add(strings, path));
	if (!*place) {
		vector_push(&totals->files,
			    (struct resident_file){ string_pool_intern(strings, path), 0 });
		*place = totals->files.count;
	}
	bytes = add_to_part(split, PART_FILES, amount);
	totals->files.items[*place - 1].bytes += bytes;
	count_row(split, PART_FILES, path, bytes);
}

struct taken_pages {
	double bytes;
	double unused_bytes; /* of those, in no slab or span that has a live block */
};

/* Takes the pages of the range that hold no block, and that nothing has taken yet. */
static struct taken_pages take_pages(const struct process_split *split, uint64_t start,
				     uint64_t end)
{
	struct page_cursor cursor = page_cursor_over(split->table, start, end);
	struct taken_pages taken = { 0 };

	for (struct resident_page *page; (page = page_cursor_next(&cursor));) {
		const double bytes = (double) page->weight * (1 << split->table->shift);

		if (page->blocks)
			continue;
		taken.bytes += bytes;
		taken.unused_bytes += page->is_in_use ? 0 : bytes;
		page->state = PAGE_ABSENT;
	}
	return taken;
}

/* Returns the end of the last page in the range that has a block, or else the range's start. */
static uint64_t end_of_blocks(const struct process_split *split, uint64_t start, uint64_t end)
{
	struct page_cursor cursor = page_cursor_over(split->table, start, end);

	for (const struct resident_page *page; (page = page_cursor_next(&cursor));) {
		if (page->blocks)
			start = cursor.address + (UINT64_C(1) << split->table->shift);
	}
	return start;
}

/* Returns how much of the allocator's range it could give back. */
static int64_t take_free_pages(struct process_split *split, uint64_t start, uint64_t end)
{
	const struct taken_pages taken = take_pages(split, start, end);
	const bool is_known = split->knowledge == KNOWS_ALL_BLOCKS;

	add_to_part(split, is_known ? PART_RETURNABLE : PART_UNDIVIDED, taken.bytes);
	return is_known ? llround(taken.unused_bytes) : 0;
}

static bool is_allocators(const struct process_split *split, const struct mapping_maker *maker)
{
	return split->allocator != ALLOCATOR_GLIBC && !is_root(maker->stack) &&
	       allocator_of_module(
		       stack_table_top(split->profile->trace->stacks, maker->stack)->module) ==
		       split->allocator;
}

static uint64_t path_of(const struct process_split *split, uint32_t stack)
{
	const struct call_tree *tree = &split->profile->trace->stacks->tree;
	uint64_t key = 0;

	for (int i = 0; i < FRAMES_OF_PATH && !is_root(stack); i++) {
		key = hash_number(key) + call_tree_item(tree, stack);
		stack = call_tree_caller(tree, stack);
	}
	return key;
}

/* A cure counts on a mapping only if its path has also mapped memory that holds a block. */
static void split_allocators_mappings(struct process_split *split)
{
	const struct memory_history *history = split->history;
	struct hash_map paths_of_blocks = { 0 };

	vector_for_each(range, &history->space.ranges) {
		const struct mapping_maker *maker = maker_of(history, range);

		if (is_allocators(split, maker) &&
		    end_of_blocks(split, range->start, range->end) > range->start)
			*hash_map_slot(&paths_of_blocks, path_of(split, maker->stack)) = true;
	}
	vector_for_each(range, &history->space.ranges) {
		const struct mapping_maker *maker = maker_of(history, range);
		int64_t unused;

		if (!is_allocators(split, maker))
			continue;
		unused = take_free_pages(split, range->start, range->end);
		if (!paths_of_blocks.count ||
		    hash_map_get(&paths_of_blocks, path_of(split, maker->stack)))
			split->curable += unused;
	}
	hash_map_deinit(&paths_of_blocks);
}

static void split_mappings(struct process_split *split)
{
	vector_for_each(range, &split->history->space.ranges) {
		const struct mapping_maker *maker = maker_of(split->history, range);
		const int64_t bytes =
			add_to_part(split, maker->is_tracer ? PART_TRACER : PART_MAPPED,
				    take_pages(split, range->start, range->end).bytes);

		if (bytes && !maker->is_tracer)
			profile_count(split->profile,
				      maker->is_inherited
					      ? resident_site_of(split, maker->stack, EVENT_MMAP)
					      : maker->site,
				      MEASURE_RESIDENT, bytes);
	}
}

/* The zeroed variables at the end of a module are anonymous memory. The process may be NULL. */
static void split_modules(struct process_split *split, const struct process *process)
{
	for (size_t i = 0; process && i < process->modules.mappings.count; i++) {
		const struct mapping *mapping = &process->modules.mappings.items[i];

		add_file(split, mapping->module->path,
			 take_pages(split, mapping->start, mapping->end).bytes);
	}
}

static void split_arena(struct process_split *split, const struct page_list_region *region)
{
	const struct address_span newest = newest_heap_of(region);
	const uint64_t last_used = end_of_blocks(split, newest.start, newest.end);
	const int64_t at_end = take_free_pages(split, last_used, region->end);
	struct resident_totals *totals = split->totals;

	split->curable += take_free_pages(split, region->start, last_used);
	totals->at_arena_ends += at_end;
	totals->arenas_with_ends += at_end > SMALLEST_ARENA_END;
}

/* The region is [heap], which grows with the program break. */
static void split_break(struct process_split *split, const struct page_list_region *region)
{
	const uint64_t tables_end = MIN(
		region->start + allocator_models[split->allocator].first_bookkeeping, region->end);

	if (end_of_blocks(split, region->start, tables_end) == region->start)
		take_free_pages(split, region->start, tables_end);
	split->curable += take_free_pages(split, region->start, region->end);
}

/*
 * The kernel may merge a thread's stack with the mapping above it. glibc keeps the thread's handle
 * at the top of the stack. Without a handle, no more than a stack of the usual size is believed.
 */
static void split_thread_stack(struct process_split *split, const struct page_list_region *region)
{
	uint64_t end = MIN(region->end, region->start + USUAL_THREAD_STACK);

	vector_for_each(handle, &split->history->thread_handles) {
		if (*handle >= region->start && *handle < region->end)
			end = *handle + 1;
	}
	add_to_part(split, PART_STACKS, take_pages(split, region->start, end).bytes);
}

static void split_region(struct process_split *split, const struct page_list_region *region)
{
	if (region->flags & REGION_IS_BUFFER)
		add_to_part(split, PART_TRACER, (double) region->bytes);
	else if (!(region->flags & REGION_IS_ANONYMOUS))
		add_file(split, region->path, (double) region->bytes);
	else if (!strcmp(region->path, "[heap]"))
		split_break(split, region);
	else if (split->allocator == ALLOCATOR_GLIBC && region_is_arena(region))
		split_arena(split, region);
	else if (string_starts_with(region->path, "[stack"))
		add_to_part(split, PART_STACKS,
			    take_pages(split, region->start, region->end).bytes);
	else if (region->flags & REGION_FOLLOWS_GUARD)
		split_thread_stack(split, region);
}

void resident_split(struct process_split *split, int64_t total)
{
	static const enum resident_part without_stacks[] = { PART_PINNED,    PART_RETURNABLE,
							     PART_UNDIVIDED, PART_STACKS,
							     PART_TRACER,    PART_UNEXPLAINED };
	int64_t rest = total;

	page_table_weigh(split->table);
	split_blocks(split);
	split_allocators_mappings(split);
	split_mappings(split);
	split_modules(split, split->event->thread->process);
	/* A forked child lists its modules only when it first needs a stack. */
	split_modules(split, split->history->parent);
	vector_for_each(region, &split->table->regions)
		split_region(split, region);
	for (enum resident_part part = 0; part < PART_UNEXPLAINED; part++)
		rest -= llround(split->parts[part]);
	/* Shares of pages are fractions, and rounding them may come to a few bytes too many. */
	split->parts[PART_TRACER] += (double) MIN(rest, 0);
	split->parts[PART_UNEXPLAINED] = (double) MAX(rest, 0);
	for (enum resident_part part = 0; part < PART_COUNT; part++)
		split->totals->parts[part] += llround(split->parts[part]);
	for (size_t i = 0; i < ARRAY_SIZE(without_stacks); i++)
		count_row(split, without_stacks[i], NULL, llround(split->parts[without_stacks[i]]));
	split->totals->curable[split->allocator] +=
		MAX(split->curable - allocator_models[split->allocator].cached, 0);
	split->totals->total += total;
	split->totals->processes++;
	split->totals->knowledge = MAX(split->totals->knowledge, split->knowledge);
}
