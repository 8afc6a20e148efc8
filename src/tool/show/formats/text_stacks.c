/* SPDX-License-Identifier: MIT */
#include "tool/show/formats/text_stacks.h"

#include <inttypes.h>

#include "tool/analyse/rank/releases.h"
#include "tool/show/formats/escape.h"

enum {
	FRAMES_OF_CHOSEN_MEASURE = 6,
	FRAMES_IN_SUMMARY = 4,
};

static size_t frames_shown(const struct report *report)
{
	return report->depth
		       ?: report->is_measure_chosen ? FRAMES_OF_CHOSEN_MEASURE
						    : FRAMES_IN_SUMMARY;
}

/* The frames inside a standard container say little, so start at the one that the program called.
 */
static uint32_t skip_runtime_frames(const struct named_stacks *named, uint32_t stack)
{
	uint32_t entry = stack;

	for (uint32_t at = stack; !is_root(at); at = call_tree_caller(&named->tree, at)) {
		if (!place_is_in_runtime(named_stacks_top(named, at)))
			return entry;
		entry = at;
	}
	return stack;
}

static void write_frame(const struct report *report, FILE *out, const struct place *place)
{
	note_if_unnamed(report->style.shown_modules, place);
	if (report->base)
		text_write_function(out, &report->style, place->function);
	else
		text_write_place(out, &report->style, place);
}

struct row_freeing {
	uint32_t row;
	struct freeing_place place;
};

struct row_merger {
	const struct report *report;
	struct report unseen; /* its copy for texts that are only compared */
	const struct named_stacks *named;
	struct string_pool looks;
	VECTOR(uint32_t) looks_of_places, depths;
	struct call_tree screens; /* its items are looks, and its stacks run outward */
	release_rows releases;
	bool is_of_waits;
	struct hash_map freeing_by_key; /* of a merged row's number and a look; index + 1 */
	VECTOR(struct row_freeing) freeing;
};

static uint32_t look_of_top(struct row_merger *merger, uint32_t stack)
{
	uint32_t *look = annotation_at(&merger->looks_of_places,
				       call_tree_item(&merger->named->tree, stack));

	if (!*look) {
		char *text;
		size_t length;
		FILE *out = memory_stream(&text, &length);

		write_frame(&merger->unseen, out, named_stacks_top(merger->named, stack));
		fclose(out);
		*look = string_pool_add(&merger->looks, text);
		free(text);
	}
	return *look;
}

/* Callers come before their callees, so one pass over the tree spares a walk for each row. */
static uint32_t depth_of(struct row_merger *merger, uint32_t stack)
{
	for (uint32_t node = merger->depths.count; node <= stack; node++) {
		uint32_t caller = call_tree_caller(&merger->named->tree, node);

		vector_push(&merger->depths, is_root(node) ? 0 : merger->depths.items[caller] + 1);
	}
	return merger->depths.items[stack];
}

/* A number that rows share if they look the same, but for how many frames are left out. */
static uint32_t look_of_row(struct row_merger *merger, struct shown_row *shown)
{
	uint32_t stack = shown->row.stack, screen = ROOT_COMPLETE;

	for (size_t room = frames_shown(merger->report); room && !is_root(stack); room--) {
		screen = call_tree_add(&merger->screens, screen, look_of_top(merger, stack));
		stack = call_tree_caller(&merger->named->tree, stack);
	}
	shown->fewest = shown->most = depth_of(merger, stack);
	return call_tree_add(&merger->screens, screen,
			     UINT32_MAX - (shown->most ? ROOT_COUNT : stack));
}

/* Likewise for the stack of a free, of which one frame is shown unless --depth asks for more. */
static uint32_t look_of_free(struct row_merger *merger, uint32_t stack)
{
	uint32_t screen = ROOT_COMPLETE;

	for (size_t room = merger->report->depth ?: 1; room && !is_root(stack); room--) {
		screen = call_tree_add(&merger->screens, screen, look_of_top(merger, stack));
		stack = call_tree_caller(&merger->named->tree, stack);
	}
	return screen;
}

static void absorb(struct shown_row *sum, const struct shown_row *part)
{
	sum->row.amount += part->row.amount;
	sum->row.count += part->row.count;
	sum->row.base_amount += part->row.base_amount;
	sum->row.base_count += part->row.base_count;
	sum->row.variance += part->row.variance;
	sum->fewest = part->fewest < sum->fewest ? part->fewest : sum->fewest;
	sum->most = part->most > sum->most ? part->most : sum->most;
}

static void add_freeing(struct row_merger *merger, const struct row *row, uint32_t merged_number)
{
	const release_rows *releases = &merger->releases;

	for (size_t i = releases_find(releases, row);
	     i < releases->count && release_is_of(&releases->items[i], row); i++) {
		uint32_t stack = report_call_site(merger->named, releases->items[i].freeing_stack);
		uint32_t look = merger->is_of_waits ? stack : look_of_free(merger, stack);
		uint32_t *number =
			hash_map_slot(&merger->freeing_by_key, hash_pair_key(merged_number, look));

		if (!*number || !merger->freeing.items) {
			vector_push(&merger->freeing,
				    (struct row_freeing){ merged_number, { stack, 0 } });
			*number = merger->freeing.count;
		}
		merger->freeing.items[*number - 1].place.blocks +=
			merger->is_of_waits ? releases->items[i].freed.bytes
					    : releases->items[i].freed.blocks;
	}
}

static void keep_if_among_most(struct shown_row *shown, struct freeing_place place)
{
	shown->freed_blocks += place.blocks;
	for (size_t i = 0; i < FREEING_PLACES_SHOWN && !is_root(place.stack); i++) {
		struct freeing_place other = shown->freeing[i];

		if (place.blocks > other.blocks) {
			shown->freeing[i] = place;
			place = other;
		}
	}
}

shown_rows text_merge_rows(const struct report *report, struct named_stacks *named,
			   enum quantity measure, row_list *rows)
{
	struct row_merger merger = { .report = report,
				     .unseen = *report,
				     .named = named,
				     .is_of_waits = measures[measure]->related &&
						    !measures[measure]->related->verb,
				     .releases = rank_releases(named, report->sums, measure) };
	struct hash_map by_look = { 0 };
	VECTOR(const struct row *) largest = { 0 }; /* the part of each that lends it its stack */
	shown_rows merged = { 0 };

	merger.unseen.style.shown_modules = NULL;
	/* Of two places that free equally much, the one of the larger row is shown first. */
	if (merger.releases.count)
		sort_rows(rows);
	call_tree_init(&merger.screens);
	vector_for_each(row, rows) {
		struct shown_row shown = { .row = *row };
		uint32_t *number;

		if (!report->depth && !named->keeps_startup)
			shown.row.stack = skip_runtime_frames(named, row->stack);
		number = hash_map_slot(&by_look,
				       hash_pair_key(look_of_row(&merger, &shown), row->label));
		if (*number && merged.items && largest.items) {
			absorb(&merged.items[*number - 1], &shown);
			if (compare_rows(row, largest.items[*number - 1]) < 0) {
				largest.items[*number - 1] = row;
				merged.items[*number - 1].row.stack = shown.row.stack;
			}
		} else {
			vector_push(&largest, row);
			vector_push(&merged, shown);
			*number = merged.count;
		}
		add_freeing(&merger, row, *number);
	}
	for (size_t i = 0; merged.items && i < merger.freeing.count; i++)
		keep_if_among_most(&merged.items[merger.freeing.items[i].row - 1],
				   merger.freeing.items[i].place);
	if (merged.count)
		qsort(merged.items, merged.count, sizeof(*merged.items), compare_rows);
	while (report->base && merged.count && !row_change(&merged.items[merged.count - 1].row))
		merged.count--;
	hash_map_deinit(&by_look);
	vector_deinit(&largest);
	call_tree_deinit(&merger.screens);
	string_pool_deinit(&merger.looks);
	vector_deinit(&merger.looks_of_places);
	vector_deinit(&merger.depths);
	vector_deinit(&merger.releases);
	hash_map_deinit(&merger.freeing_by_key);
	vector_deinit(&merger.freeing);
	return merged;
}

static void write_row_heading(const struct report *report, FILE *out, const struct row *row,
			      enum quantity measure)
{
	const struct measure *about = report_measure(report, measure);
	int64_t total = report->sums->totals[measure];

	fputs("  ", out);
	text_write(out, &report->style, COLOR_STRONG,
		   (report->base ? change_for_reading : amount_for_reading)(row_change(row),
									    about->unit)
			   .text);
	if (report_is_estimate(report, measure))
		fprintf(out, " +/- %s",
			amount_for_reading(error_of_variance(row->variance), about->unit).text);
	if (measure_is(measure, IS_RATE))
		fputs(" an hour", out);
	if (!about->counted && about->noun)
		fprintf(out, " %s%s", about->noun, plural(row_change(row)));
	if (report->base) {
		fprintf(out, " (from %s to %s)",
			amount_for_reading(row->base_amount, about->unit).text,
			amount_for_reading(row->amount, about->unit).text);
	} else {
		fprintf(out, " (%.1f%%)", total ? 100.0 * row->amount / total : 0);
		if (about->counted && row->count)
			fprintf(out, " in %" PRId64 " %s%s", row->count, about->noun,
				plural(row->count));
	}
	if (row->is_idle)
		fputs(", idle", out);
	if (row->kind && row->kind != row->label)
		fprintf(out, ", %s", string_pool_text(&report->trace->stacks->strings, row->kind));
	if (row->label &&
	    !(measure_is(measure, IS_OF_HEAP) && profile_counts_resources(report->sums->profile))) {
		fputs(measures[measure]->label_key ? ", " : ", heap ", out);
		text_write(out, &report->style, COLOR_EVENT,
			   string_pool_text(&report->trace->stacks->strings, row->label));
	}
	putc('\n', out);
}

static void write_callers(const struct report *report, FILE *out, const struct named_stacks *named,
			  uint32_t stack, size_t count)
{
	for (; count && !is_root(stack); count--, stack = call_tree_caller(&named->tree, stack)) {
		fputs("      ", out);
		write_frame(report, out, named_stacks_top(named, stack));
		putc('\n', out);
	}
}

void text_write_callers(const struct report *report, FILE *out, const struct named_stacks *named,
			uint32_t stack)
{
	write_callers(report, out, named, stack, frames_shown(report));
}

static void write_freeing(const struct report *report, FILE *out, const struct named_stacks *named,
			  const struct shown_row *shown, enum quantity measure)
{
	const struct related_stacks *related = measures[measure]->related;
	const char *verb =
		related == &freeing_stacks && profile_counts_resources(report->sums->profile)
			? "closed"
			: related->verb;
	int64_t left = shown->freed_blocks;

	for (size_t i = 0; i < FREEING_PLACES_SHOWN && shown->freeing[i].blocks; i++) {
		uint32_t stack = shown->freeing[i].stack;

		fprintf(out, "    %" PRId64 " %s by ", shown->freeing[i].blocks, verb);
		write_frame(report, out, named_stacks_top(named, stack));
		putc('\n', out);
		write_callers(report, out, named, call_tree_caller(&named->tree, stack),
			      (report->depth ?: 1) - 1);
		left -= shown->freeing[i].blocks;
	}
	if (left)
		fprintf(out, "    %" PRId64 " %s elsewhere\n", left, verb);
}

static void write_holders(const struct report *report, FILE *out, const struct named_stacks *named,
			  const struct shown_row *shown)
{
	for (size_t i = 0; i < FREEING_PLACES_SHOWN && shown->freeing[i].blocks; i++) {
		fprintf(out, "    %s of it until the lock was released by\n",
			amount_for_reading(shown->freeing[i].blocks, UNIT_NANOSECONDS).text);
		text_write_callers(report, out, named, shown->freeing[i].stack);
	}
}

void text_write_row(const struct report *report, FILE *out, const struct named_stacks *named,
		    const struct shown_row *shown, enum quantity measure)
{
	uint32_t stack = shown->row.stack;
	size_t count = 0;

	write_row_heading(report, out, &shown->row, measure);
	for (; !is_root(stack) && count < frames_shown(report);
	     stack = call_tree_caller(&named->tree, stack)) {
		fputs(count++ ? "\n      " : "      ", out);
		write_frame(report, out, named_stacks_top(named, stack));
	}
	if (shown->fewest != shown->most)
		fprintf(out, " ... (%zu to %zu more)", shown->fewest, shown->most);
	else if (shown->most)
		fprintf(out, " ... (%zu more)", shown->most);
	else if (text_of_root(stack, count))
		fprintf(out, "%s      %s", count ? "\n" : "", text_of_root(stack, count));
	putc('\n', out);
	if (!measures[measure]->related)
		return;
	if (measures[measure]->related->verb)
		write_freeing(report, out, named, shown, measure);
	else
		write_holders(report, out, named, shown);
}
