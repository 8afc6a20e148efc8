/* SPDX-License-Identifier: MIT */
/* The split of the resident size and its cures, as the summary, JSON and the caveats give them. */
#include <inttypes.h>

#include "tool/analyse/resident/resident_analyser.h"

enum {
	/* A cure is named if it gives back this much, and this fraction of the whole. */
	SMALLEST_CURE = 1 << 20,
	SMALLEST_CURE_DIVISOR = 50,
	/* An amount below this fraction of the whole gets no caveat. */
	NOTABLE_DIVISOR = 20,
};

struct resident_cure {
	const char *code;
	int64_t bytes;
	char *text;
};

typedef VECTOR(struct resident_cure) cure_list;

static const char *const meanings[PART_COUNT] = {
	[PART_LIVE] = "in live blocks",
	[PART_PINNED] = "free or overhead, in pages that live blocks keep resident",
	[PART_RETURNABLE] = "in the allocator's pages that hold no live block",
	[PART_UNDIVIDED] = "the allocator's, and either live or free",
	[PART_MAPPED] = "in the program's own mappings",
	[PART_STACKS] = "in threads' stacks",
	[PART_FILES] = "in files and shared memory",
	[PART_TRACER] = "the tracer's own",
	[PART_UNEXPLAINED] = "the rest",
};

static bool is_unknown(const struct resident_totals *totals, enum resident_part part)
{
	if (part == PART_LIVE)
		return totals->knowledge == KNOWS_SAMPLES && !totals->parts[part];
	return (part == PART_PINNED || part == PART_RETURNABLE) &&
	       totals->knowledge != KNOWS_ALL_BLOCKS && !totals->parts[part];
}

/* Whether more of the part may lie in the undivided or the unexplained one. */
static bool is_partial(const struct resident_totals *totals, enum resident_part part)
{
	if (part == PART_MAPPED)
		return totals->lacks_early_mappings;
	return part <= PART_RETURNABLE && totals->knowledge != KNOWS_ALL_BLOCKS &&
	       !is_unknown(totals, part);
}

static bool is_worth_a_cure(const struct resident_totals *totals, int64_t bytes)
{
	return bytes >= SMALLEST_CURE && bytes >= totals->total / SMALLEST_CURE_DIVISOR;
}

static cure_list list_cures(const struct resident_totals *totals)
{
	cure_list cures = { 0 };

	for (enum allocator_kind kind = 0; kind < ALLOCATOR_KIND_COUNT; kind++) {
		const struct allocator_model *model = &allocator_models[kind];
		const int64_t bytes = totals->curable[kind];

		if (is_worth_a_cure(totals, bytes))
			vector_push(&cures,
				    (struct resident_cure){
					    model->cure_code, bytes,
					    xformat("%s to have %s give back about %s.",
						    model->cure, model->name, BYTES(bytes)) });
	}
	if (is_worth_a_cure(totals, totals->at_arena_ends)) {
		const int64_t bytes = totals->curable[ALLOCATOR_GLIBC] + totals->at_arena_ends;

		vector_push(
			&cures,
			(struct resident_cure){
				"fewer_arenas", bytes,
				xformat("Set MALLOC_ARENA_MAX=1 and call malloc_trim(0) to have glibc give back about %s. "
					"Of that, %s is at the end of %u arena%s, which malloc_trim alone may not reach.",
					BYTES(bytes), BYTES(totals->at_arena_ends),
					totals->arenas_with_ends,
					plural(totals->arenas_with_ends)) });
	}
	return cures;
}

static void cures_deinit(cure_list *cures)
{
	vector_for_each(cure, cures)
		free(cure->text);
	vector_deinit(cures);
}

static void write_part(const struct resident_totals *totals, enum resident_part part,
		       struct summary_writer *summary)
{
	const int64_t bytes = totals->parts[part];
	char *label = xformat(" %s", resident_part_names[part]);

	summary->begin_line(summary, label);
	if (is_unknown(totals, part))
		fprintf(summary->out, "%10s\n", "not known");
	else
		fprintf(summary->out, "%10s %5.1f%%  %s%s\n", BYTES(bytes),
			100.0 * (double) bytes / (double) MAX(totals->total, 1), meanings[part],
			is_partial(totals, part) ? ", as far as they were recorded" : "");
	free(label);
}

static void write_aside(struct summary_writer *summary, const char *label, int64_t bytes,
			const char *meaning)
{
	if (!bytes)
		return;
	summary->begin_line(summary, label);
	fprintf(summary->out, "%s %s\n", BYTES(bytes), meaning);
}

void summarise_page_list(const struct sums *sums, struct summary_writer *summary)
{
	const struct resident_state *state = resident_state(sums->profile);
	const struct resident_totals *totals = &state->totals;
	cure_list cures = list_cures(totals);

	summary->begin_line(summary, "Resident");
	fprintf(summary->out, "%s at the %s, after %s", BYTES(totals->total),
		sums->profile->selector.selection->end.origin ? "last page list" : "peak",
		DURATION(state->choice.time - sums->trace->first_time));
	if (state->choice.processes > 1)
		fprintf(summary->out,
			", in %u processes; their RSS adds up to %s, but counts shared pages again",
			state->choice.processes, BYTES(state->choice.rss));
	putc('\n', summary->out);
	for (enum resident_part part = 0; part < PART_COUNT; part++) {
		if (part != PART_UNDIVIDED || totals->knowledge != KNOWS_ALL_BLOCKS)
			write_part(totals, part, summary);
	}
	write_aside(summary, "Huge pages", totals->huge,
		    "of the RSS; touching one byte makes a whole huge page resident");
	write_aside(summary, "Swapped", totals->swapped,
		    "more is in swap, and in none of the parts");
	write_aside(summary, "Hugetlb", totals->hugetlb,
		    "more is in reserved huge pages, which RSS leaves out");
	vector_for_each(cure, &cures) {
		summary->begin_line(summary, "Cure");
		fprintf(summary->out, "%s\n", cure->text);
	}
	if (totals->parts[PART_PINNED] >= MAX(totals->total / 4, SMALLEST_CURE)) {
		summary->begin_line(summary, "Cure");
		fputs("No setting frees the pinned pages. Allocate the blocks that --by pinned shows elsewhere, or earlier.\n",
		      summary->out);
	}
	cures_deinit(&cures);
}

static void describe_parts(const struct resident_totals *totals, const char *key,
			   bool (*is_listed)(const struct resident_totals *totals,
					     enum resident_part part),
			   struct figure_writer *figures)
{
	figures->open(figures, key, '[');
	for (enum resident_part part = 0; part < PART_COUNT; part++) {
		if (is_listed(totals, part))
			figures->text(figures, NULL, resident_part_names[part]);
	}
	figures->close(figures, ']');
}

static void describe_cures(const struct resident_totals *totals, struct figure_writer *figures)
{
	cure_list cures = list_cures(totals);

	figures->open(figures, "cures", '[');
	vector_for_each(cure, &cures) {
		figures->open(figures, NULL, '{');
		figures->text(figures, "code", cure->code);
		figures->number(figures, "bytes", cure->bytes);
		figures->text(figures, "message", cure->text);
		figures->close(figures, '}');
	}
	figures->close(figures, ']');
	cures_deinit(&cures);
}

/* Only the parts are under "resident", so that a program can sum all that it finds there. */
void describe_page_list(const struct sums *sums, struct figure_writer *figures)
{
	const struct resident_state *state = resident_state(sums->profile);
	const struct resident_totals *totals = &state->totals;

	figures->open(figures, "resident", '{');
	for (enum resident_part part = 0; part < PART_COUNT; part++) {
		if (is_unknown(totals, part))
			figures->text(figures, resident_part_names[part], NULL);
		else if (part != PART_UNDIVIDED || totals->knowledge != KNOWS_ALL_BLOCKS)
			figures->number(figures, resident_part_names[part], totals->parts[part]);
	}
	figures->close(figures, '}');
	figures->open(figures, "page_list", '{');
	figures->number(figures, "total", totals->total);
	figures->number(figures, "rss", state->choice.rss);
	figures->number(figures, "processes", totals->processes);
	figures->number(figures, "elapsed_ns", state->choice.time - sums->trace->first_time);
	figures->number(figures, "swapped", totals->swapped);
	figures->number(figures, "huge", totals->huge);
	figures->number(figures, "hugetlb", totals->hugetlb);
	describe_parts(totals, "unknown", is_unknown, figures);
	describe_parts(totals, "partial", is_partial, figures);
	describe_cures(totals, figures);
	figures->open(figures, "files", '[');
	vector_for_each(file, &totals->files) {
		figures->open(figures, NULL, '{');
		figures->text(figures, "path", file->path);
		figures->number(figures, "bytes", file->bytes);
		figures->close(figures, '}');
	}
	figures->close(figures, ']');
	figures->close(figures, '}');
}

/* By how much RSS was higher, at the peak or at --end, than the page lists have seen it. */
static int64_t missed_bytes(const struct sums *sums)
{
	const struct resident_state *state = resident_state(sums->profile);
	const struct rss_series *highest = profile_highest_rss(sums->profile);
	int64_t at_end = 0;

	if (!sums->profile->selector.selection->end.origin)
		return highest ? highest->peak - state->choice.highest_rss : 0;
	vector_for_each(series, &state->sizes) {
		if (series->process && series->latest_time > state->choice.time)
			at_end = MAX(at_end, series->latest);
	}
	return at_end - state->choice.rss;
}

static void check_knowledge(caveat_list *caveats, const struct sums *sums, enum quantity measure)
{
	const struct resident_totals *totals = &resident_state(sums->profile)->totals;
	const struct selection *selection = sums->profile->selector.selection;
	/* The kernel's figure is whole, however little of it can be given to stacks. */
	const enum doubt doubt = measure == MEASURE_RESIDENT && !selection->focus.count &&
						 !selection_picks_threads(selection) &&
						 !selection->opening_event
					 ? DOUBT_NONE
					 : DOUBT_MAY_BE_HIGHER;

	if (totals->knowledge == KNOWS_SAMPLES)
		caveats_add(
			caveats, "undivided", doubt,
			"With --sample most blocks are not known, so the allocator's pages cannot be divided into live, pinned and returnable bytes. --by live estimates the first. For all three, record without --sample.");
	else if (totals->knowledge == KNOWS_LATE_BLOCKS)
		caveats_add(
			caveats, "undivided", doubt,
			"The trace lacks a process's earlier blocks and mappings, so its pinned and returnable bytes cannot be known. That memory is undivided or unexplained. Record the program from its start, and keep the whole trace.");
}

void caveats_of_page_list(caveat_list *caveats, const struct sums *sums, enum quantity measure)
{
	const struct resident_state *state = resident_state(sums->profile);
	const struct resident_totals *totals = &state->totals;
	const int64_t missed = missed_bytes(sums);

	if (state->unread)
		caveats_add(
			caveats, "unread-pages", DOUBT_MAY_BE_HIGHER,
			"The pages of process %" PRId64
			" are missing, because %s. Run record as root with CAP_SYS_PTRACE, in the process's own PID namespace.",
			state->unread->key.pid, state->failure);
	if (!totals->processes) {
		if (!state->unread)
			caveats_add(
				caveats, "no-page_list", DOUBT_EITHER_WAY,
				"No page list of pages lies in the selection. A process gets its first after about 50 ms. Choose a later --end, or let the program run for longer.");
		return;
	}
	check_knowledge(caveats, sums, measure);
	if (missed > MAX(totals->total / NOTABLE_DIVISOR, SMALLEST_CURE))
		caveats_add_leftover(
			caveats, "missed-peak", (struct leftover){ .possible = missed },
			totals->total,
			xformat("RSS was %s higher between two page lists than this one shows. To explain that moment, have the program pause there for a second.",
				BYTES(missed)));
	if (totals->moved > MAX(totals->total / NOTABLE_DIVISOR, SMALLEST_CURE))
		caveats_add(
			caveats, "moving-heap",
			measure == MEASURE_PINNED ? DOUBT_EITHER_WAY : DOUBT_NONE,
			"The heap changed by %s while its pages were being read, so that much may be in the wrong part. Choose a quieter moment with --end.",
			BYTES(totals->moved));
}
