/* SPDX-License-Identifier: MIT */
#include "tool/analyse/memory/scan_analyser.h"

#include <inttypes.h>

#include "tool/base/util/size.h"

static void add_event(struct profile *profile, const struct event *event, uint32_t site)
{
	struct process_scan *scan =
		annotation_at(&scan_state(profile)->scans, event->thread->process->number);

	(void) site;
	if (event->kind == EVENT_SCAN_FORK) {
		inheritance_add_fork(&heap_state(profile)->inheritance, event->thread->process,
				     event->scan_fork.id, event->scan_fork.origin);
	} else if (event->kind == EVENT_SCAN_DOUBT) {
		scan->unknown_allocator = event->label;
	} else if (event->scan.failure) {
		scan->failure =
			string_pool_intern(&profile->trace->stacks->strings, event->scan.failure);
	} else {
		for (size_t i = 0; i < event->scan.word_count; i++)
			vector_push(&scan->lost, event->scan.words[i]);
	}
}

static void free_state(void *data)
{
	struct scan_state *state = data;

	vector_for_each(scan, &state->scans)
		vector_deinit(&scan->lost);
	vector_deinit(&state->scans);
}

static const char *failure_of(const struct profile *profile, const struct process *process)
{
	const char *failure = process->number < scan_state(profile)->scans.count
				      ? scan_state(profile)->scans.items[process->number].failure
				      : NULL;

	return failure ?: "was killed by a signal, ran on, or ended without libc's exit as Go programs do";
}

/* Adds a caveat for the unfreed blocks of each heap that no scan has judged. */
static void caveats_of_scans(caveat_list *caveats, const struct sums *sums)
{
	vector_for_each(item, &heap_result(sums)->heaps) {
		const struct process *process = item->heap->process;
		const char *failure = failure_of(sums->profile, process);

		if (!item->leaked.blocks)
			continue;
		if (item->heap->name)
			caveats_add(
				caveats, "not-scanned", DOUBT_MAY_BE_HIGHER,
				"The scan knows only malloc's blocks, so any of the %" PRId64
				" unfreed ones of the heap '%s' may be lost. Use --by leaks for them, and --heap malloc for the rest.",
				item->leaked.blocks,
				string_pool_text(&sums->trace->stacks->strings, item->heap->name));
		else if (*failure)
			caveats_add(
				caveats, "not-scanned", DOUBT_MAY_BE_HIGHER,
				"%s[%" PRId64 "] %s. It was not scanned, so any of its %" PRId64
				" unfreed blocks may be lost. Use --by leaks for it, and --pid for the others.",
				process->name ?: "A process", process->key.pid, failure,
				item->leaked.blocks);
	}
}

static void check_allocators(caveat_list *caveats, const struct sums *sums)
{
	const struct process_table *processes = &sums->trace->processes;

	vector_for_each(scan, &scan_state(sums->profile)->scans) {
		const size_t number = scan - scan_state(sums->profile)->scans.items;

		if (!scan->unknown_allocator ||
		    !selector_takes_process(&sums->profile->selector,
					    processes->processes.items[number - 1]))
			continue;
		caveats_add(
			caveats, "unknown-allocator", DOUBT_MAY_BE_HIGHER,
			"The scan cannot tell the memory of the allocator in %s from the program's, so that allocator's own pointers may hide lost blocks. Use --by leaks, or run the program with glibc's malloc.",
			string_pool_text(&sums->trace->stacks->strings, scan->unknown_allocator));
		return;
	}
}

static void check(caveat_list *caveats, const struct sums *sums, enum quantity measure)
{
	const int64_t possibly = measure == MEASURE_LOST ? sums->totals[MEASURE_POSSIBLY_LOST] : 0;

	caveats_of_scans(caveats, sums);
	check_allocators(caveats, sums);
	if (possibly)
		caveats_add_leftover(
			caveats, "possibly-lost", (struct leftover){ 0, possibly },
			sums->totals[measure],
			xformat("Another %s may be lost, since only words that need not be pointers lead there. --by possibly-lost shows those blocks, and --suppressions can accept them.",
				size_for_reading(possibly).text));
	if (scan_result(sums)->lost_of_parents)
		caveats_add_leftover(
			caveats, "possibly-lost",
			(struct leftover){ 0, scan_result(sums)->lost_of_parents },
			sums->totals[measure],
			xformat("These processes have also lost %s that they had inherited. Add their parent to --pid to see those blocks.",
				size_for_reading(scan_result(sums)->lost_of_parents).text));
}

static void summarise(const struct sums *sums, struct summary_writer *summary)
{
	const int64_t *totals = sums->totals;
	caveat_list unscanned = { 0 };

	if (!profile_can_measure(sums->profile, MEASURE_LOST))
		return;
	caveats_of_scans(&unscanned, sums);
	summarise_total(sums, summary, "Lost", MEASURE_LOST);
	if (scan_result(sums)->lost_directly != totals[MEASURE_LOST])
		fprintf(summary->out, ", %s of it directly",
			BYTES(scan_result(sums)->lost_directly));
	if (totals[MEASURE_POSSIBLY_LOST])
		fprintf(summary->out, "; possibly %s more", BYTES(totals[MEASURE_POSSIBLY_LOST]));
	if (scan_result(sums)->suppressed_lost)
		fprintf(summary->out, "; %s suppressed", BYTES(scan_result(sums)->suppressed_lost));
	fputs(unscanned.count ? "; not all was scanned\n" : "\n", summary->out);
	caveats_deinit(&unscanned);
}

static void describe(const struct sums *sums, enum figure_place place,
		     struct figure_writer *figures)
{
	if (place == IN_TOTALS && profile_can_measure(sums->profile, MEASURE_LOST))
		figures->number(figures, "lost_directly", scan_result(sums)->lost_directly);
}

static const struct analyser scan_analyser = {
	.kinds = KIND_BIT(EVENT_SCAN) | KIND_BIT(EVENT_SCAN_FORK) | KIND_BIT(EVENT_SCAN_DOUBT),
	.state_size = sizeof(struct scan_state),
	.result_size = sizeof(struct scan_result),
	.add_event = add_event,
	.free_state = free_state,
	.sum = sum_lost_blocks,
	.summarise = summarise,
	.describe = describe,
};

static bool has_scans(const struct profile *profile)
{
	return trace_has(profile->trace, EVENT_SCAN) && !profile_counts_resources(profile);
}

const struct measure lost_measure = {
	.name = "lost",
	.title = "bytes lost",
	.unit = UNIT_BYTES,
	.traits = IS_OF_HEAP | GROUPS_BY_SIZE,
	.analyser = &scan_analyser,
	.source = EVENT_SCAN,
	.record_with = "--reachability",
	.is_available = has_scans,
	.noun = "block",
	.counted = LOST_BLOCKS,
	.count_key = "lost_blocks",
	.related = &freeing_stacks,
	.check = check,
};

const struct measure possibly_lost_measure = {
	.name = "possibly-lost",
	.title = "bytes possibly lost",
	.unit = UNIT_BYTES,
	.traits = IS_OF_HEAP | GROUPS_BY_SIZE,
	.analyser = &scan_analyser,
	.source = EVENT_SCAN,
	.record_with = "--reachability",
	.is_available = has_scans,
	.related = &freeing_stacks,
	.check = check,
};
