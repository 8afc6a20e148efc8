/* SPDX-License-Identifier: MIT */
/* The summary for people, which fits a screen unless they ask for more. */
#include <inttypes.h>
#include <string.h>

#include "tool/show/formats/escape.h"
#include "tool/show/formats/text_bad_frees.h"
#include "tool/show/formats/text_resources.h"
#include "tool/show/formats/text_stacks.h"
#include "tool/show/formats/text_stretches.h"
#include "tool/show/formats/text_tables.h"

enum {
	STACKS_OF_CHOSEN_MEASURE = 5,
	STACKS_IN_SUMMARY = 3,
	LEAKS_IN_SUMMARY = 2,
	HEAPS_SHOWN = 4,
	FUNCTIONS_SHOWN = 10,
	WARNINGS_OF_ONE_KIND = 5,
};

#define BYTES(amount) amount_for_reading(amount, UNIT_BYTES).text
#define DURATION(amount) amount_for_reading(amount, UNIT_NANOSECONDS).text

static void write_trace(const struct report *report, FILE *out, const char *label,
			const struct sums *sums)
{
	const struct trace_info *trace = sums->trace;
	int64_t events = sums->totals[MEASURE_EVENTS];

	text_write_label(report, out, label);
	write_plain(out, trace->path, "");
	fprintf(out, ": %" PRId64 " event%s in %s\n", events, plural(events),
		DURATION(trace->last_time - trace->first_time));
}

/* "1.5 MiB", with its error if it has one. */
static void write_total(const struct report *report, FILE *out, const char *label,
			enum quantity measure)
{
	text_write_label(report, out, label);
	fputs(BYTES(report->sums->totals[measure]), out);
	if (report_is_estimate(report, measure))
		fprintf(out, " +/- %s", BYTES(report_error(report, measure)));
}

static bool has_ended_heap(const struct sums *sums)
{
	vector_for_each(item, &sums->heaps) {
		if (!item->heap->process->was_left_running && !item->heap->process->ended_in_exec)
			return true;
	}
	return false;
}

static void write_live(const struct report *report, FILE *out)
{
	const struct sums *sums = report->sums;

	if (profile_can_measure(sums->profile, MEASURE_LIVE)) {
		write_total(report, out, "Live", MEASURE_LIVE);
		fprintf(out, " in %" PRId64 " block%s\n", sums->totals[LIVE_BLOCKS],
			plural(sums->totals[LIVE_BLOCKS]));
	}
	if (profile_can_measure(sums->profile, MEASURE_GROWTH)) {
		write_total(report, out, "Growth", MEASURE_GROWTH);
		fputs(" an hour\n", out);
	}
}

static void write_heap_totals(const struct report *report, FILE *out)
{
	const struct sums *sums = report->sums;
	const int64_t *totals = sums->totals;
	bool has_running = trace_has_running_process(sums->trace);

	write_total(report, out, "Allocated", MEASURE_BYTES);
	fprintf(out, " in %" PRId64 " allocation%s, %" PRId64 " of them temporary",
		totals[MEASURE_ALLOCATIONS], plural(totals[MEASURE_ALLOCATIONS]),
		totals[MEASURE_TEMPORARY]);
	if (sums->profile->failed_allocations)
		fprintf(out, "; %" PRId64 " more failed", sums->profile->failed_allocations);
	putc('\n', out);
	write_total(report, out, "Peak", MEASURE_PEAK);
	fprintf(out, " in %" PRId64 " block%s", totals[PEAK_BLOCKS], plural(totals[PEAK_BLOCKS]));
	if (totals[MEASURE_PEAK])
		fprintf(out, ", after %s",
			DURATION(sums->heaps.items[0].heap->ledger.peak_time -
				 sums->trace->first_time));
	putc('\n', out);
	write_live(report, out);
	if (has_running && !has_ended_heap(sums)) {
		text_write_label(report, out, "Leaked");
		fputs("not known, since no process ended: see --by growth\n", out);
		return;
	}
	write_total(report, out, "Leaked", MEASURE_LEAKS);
	fprintf(out, " in %" PRId64 " block%s", totals[LEAKED_BLOCKS],
		plural(totals[LEAKED_BLOCKS]));
	if (sums->unjoined_threads)
		fprintf(out, ", with %" PRId64 " thread%s that nobody joined",
			sums->unjoined_threads, plural(sums->unjoined_threads));
	if (sums->suppressed.blocks)
		fprintf(out, "; %s suppressed", BYTES(sums->suppressed.bytes));
	if (sums->kept.blocks)
		fprintf(out, "; system libraries keep %s more", BYTES(sums->kept.bytes));
	fputs(has_running ? "; for the processes that did not end, see --by growth\n" : "\n", out);
}

static void write_lost(const struct report *report, FILE *out)
{
	const int64_t *totals = report->sums->totals;
	caveat_list unscanned = { 0 };

	caveats_of_scans(&unscanned, report->sums);
	text_write_label(report, out, "Lost");
	fprintf(out, "%s in %" PRId64 " block%s", BYTES(totals[MEASURE_LOST]), totals[LOST_BLOCKS],
		plural(totals[LOST_BLOCKS]));
	if (totals[LOST_DIRECTLY] != totals[MEASURE_LOST])
		fprintf(out, ", %s of it directly", BYTES(totals[LOST_DIRECTLY]));
	if (totals[MEASURE_POSSIBLY_LOST])
		fprintf(out, "; possibly %s more", BYTES(totals[MEASURE_POSSIBLY_LOST]));
	if (report->sums->suppressed_lost)
		fprintf(out, "; %s suppressed", BYTES(report->sums->suppressed_lost));
	fputs(unscanned.count ? "; not all was scanned\n" : "\n", out);
	caveats_deinit(&unscanned);
}

static void write_heaps(const struct report *report, FILE *out)
{
	size_t used = 0, shown = 0;
	bool has_custom = false, shows_live = trace_has_running_process(report->trace);

	vector_for_each(heap, &report->sums->heaps) {
		used += heap->heap->allocations || heap->live;
		has_custom |= heap->heap->allocations && heap->heap->name;
	}
	if (used < 2 && !has_custom)
		return;
	fprintf(out, "\n%12s %12s %12s  %s\n", "Allocations", "Peak",
		shows_live ? "Live" : "Leaked", "Heap");
	vector_for_each(item, &report->sums->heaps) {
		const struct heap *heap = item->heap;
		char *name;

		if ((!heap->allocations && !item->live) || shown == (report->top ?: HEAPS_SHOWN))
			continue;
		shown++;
		name = report_heap_name(report, heap);
		fprintf(out, "%12" PRId64 " %12s %12s  ", heap->allocations,
			BYTES(heap->ledger.peak),
			BYTES(shows_live ? item->live : item->leaked.bytes));
		write_plain(out, name, "");
		putc('\n', out);
		free(name);
	}
	if (used > shown)
		fprintf(out, "%40s... and %zu more\n", "", used - shown);
}

static void write_function_time(const struct report *report, FILE *out)
{
	const int64_t *totals = report->sums->totals;
	int64_t cost = event_cost_mean(&report->sums->profile->call_cost);

	text_write_label(report, out, "Functions");
	fprintf(out, "%s in %" PRId64 " call%s", DURATION(totals[MEASURE_TIME]),
		totals[FUNCTION_CALLS], plural(totals[FUNCTION_CALLS]));
	if (cost)
		fprintf(out, ", without the tracer's %s for each entry and exit\n", DURATION(cost));
	else
		fputs(", with the tracer's time: too few to measure that\n", out);
}

static void write_cpu(const struct report *report, FILE *out)
{
	const struct trace_info *trace = report->trace;
	const int64_t *totals = report->sums->totals;

	text_write_label(report, out, "CPU");
	fprintf(out, "%s in %" PRId64 " sample%s", DURATION(totals[MEASURE_CPU]),
		totals[CPU_SAMPLES], plural(totals[CPU_SAMPLES]));
	if (trace->samples_by_tick)
		fprintf(out, ", %sby the kernel's tick, for want of perf events",
			trace->samples_by_perf ? "some " : "");
	else if (trace->samples_by_perf)
		fputs(", by perf events", out);
	putc('\n', out);
}

static void write_waits(const struct report *report, FILE *out)
{
	const struct sums *sums = report->sums;

	text_write_label(report, out, "Blocked");
	fprintf(out, "%s in %" PRId64 " wait%s", DURATION(sums->totals[MEASURE_WAIT]),
		sums->totals[WAITS], plural(sums->totals[WAITS]));
	if (report->trace->min_wait)
		fprintf(out, " of %s or more", DURATION(report->trace->min_wait));
	if (sums->unreturned_waits)
		fprintf(out, "; %" PRId64 " had not returned by the end", sums->unreturned_waits);
	if (sums->idle_time)
		fprintf(out, "; pools idled for %s more", DURATION(sums->idle_time));
	putc('\n', out);
}

static void write_totals(const struct report *report, FILE *out)
{
	const struct sums *sums = report->sums;
	const int64_t *totals = sums->totals;

	if (profile_counts_resources(sums->profile))
		text_write_resource_totals(report, out, sums);
	else if (profile_can_measure(sums->profile, MEASURE_ALLOCATIONS))
		write_heap_totals(report, out);
	if (profile_can_measure(sums->profile, MEASURE_LOST))
		write_lost(report, out);
	if (profile_can_measure(sums->profile, MEASURE_MAPPED)) {
		text_write_label(report, out, "Mapped");
		fprintf(out, "%s at the peak, %s never unmapped\n", BYTES(totals[MEASURE_MAPPED]),
			BYTES(totals[MEASURE_STILL_MAPPED]));
	}
	if (profile_can_measure(sums->profile, MEASURE_LOCK_WAIT)) {
		text_write_label(report, out, "Lock waits");
		fprintf(out, "%s in %" PRId64 " wait%s\n", DURATION(totals[MEASURE_LOCK_WAIT]),
			totals[LOCK_WAITS], plural(totals[LOCK_WAITS]));
	}
	if (profile_can_measure(sums->profile, MEASURE_TIME))
		write_function_time(report, out);
	if (profile_can_measure(sums->profile, MEASURE_CPU))
		write_cpu(report, out);
	if (profile_can_measure(sums->profile, MEASURE_WAIT))
		write_waits(report, out);
	if (report->descriptors)
		text_write_resource_totals(report, out, report->descriptors);
	if (!profile_counts_resources(sums->profile))
		write_heaps(report, out);
}

static void write_changes(const struct report *report, FILE *out)
{
	fprintf(out, "\n%-13s%12s %12s %12s\n", "", "Before", "After", "Change");
	for (enum quantity i = 0; i < MEASURE_COUNT; i++) {
		enum unit unit = report_measure(report, i)->unit;

		if (!profile_can_measure(report->sums->profile, i) &&
		    !profile_can_measure(report->base->profile, i))
			continue;
		text_write_label(report, out, measures[i].name);
		fprintf(out, "%12s %12s %12s\n",
			amount_for_reading(report->base->totals[i], unit).text,
			amount_for_reading(report->sums->totals[i], unit).text,
			change_for_reading(report_total(report, i), unit).text);
	}
}

static bool is_time_in_functions(enum quantity measure)
{
	return measure == MEASURE_TIME || measure == MEASURE_CPU;
}

static void write_functions(const struct report *report, FILE *out,
			    const struct named_stacks *named, const row_list *rows,
			    enum quantity measure)
{
	function_totals functions = rank_functions(named, rows);

	fprintf(out, "\n%12s %12s %12s  %s\n", "Self", "Total",
		measure == MEASURE_CPU ? "Samples" : "Calls", "Function");
	for (size_t i = 0; i < functions.count && i < (report->top ?: FUNCTIONS_SHOWN); i++) {
		const struct function_total *function = &functions.items[i];

		note_if_unnamed(report->style.shown_modules, function->place);
		fprintf(out, "%12s %12s %12" PRId64 "  ", DURATION(function->self),
			DURATION(function->total), function->count);
		text_write_function(out, &report->style, function->place->function);
		putc('\n', out);
	}
	vector_deinit(&functions);
}

static void write_stacks(const struct report *report, FILE *out, struct named_stacks *named,
			 enum quantity measure, size_t top)
{
	row_list rows = list_stacks(named, report->sums, report->base, measure, true);
	shown_rows shown = text_merge_rows(report, named, measure, &rows);
	char *heading;

	if (is_time_in_functions(measure) && shown.count) {
		sort_rows(&rows);
		write_functions(report, out, named, &rows, measure);
	}
	top = top < shown.count ? top : shown.count;
	if (!shown.count && measure == MEASURE_LEAKS && trace_has_running_process(report->trace))
		heading = xstrdup("A process that did not end has no leaks to show.");
	else if (shown.count)
		heading = xformat("%s call stacks by %s (%zu of %zu)",
				  report->base ? "Most changed" : "Top",
				  report_measure(report, measure)->title, top, shown.count);
	else
		heading = xformat("No call stack has %s%s.", report->base ? "a change in " : "",
				  report_measure(report, measure)->title);
	putc('\n', out);
	text_write(out, &report->style, COLOR_STRONG, heading);
	putc('\n', out);
	for (size_t i = 0; i < top; i++)
		text_write_row(report, out, named, &shown.items[i], measure);
	free(heading);
	vector_deinit(&shown);
	vector_deinit(&rows);
}

static void write_warnings(struct report *report, FILE *out)
{
	const caveat_list *caveats = report_caveats(report);
	size_t left_out = 0;

	if (caveats->count)
		putc('\n', out);
	vector_for_each(caveat, caveats) {
		size_t earlier = 0;

		for (const struct caveat *other = caveats->items; other < caveat; other++)
			earlier += !strcmp(other->code, caveat->code);
		if (earlier >= WARNINGS_OF_ONE_KIND) {
			left_out++;
			continue;
		}
		text_write(out, &report->style, COLOR_WARNING, "Warning: ");
		write_plain(out, caveat->message, "");
		putc('\n', out);
	}
	if (left_out)
		fprintf(out, "... and %zu more of the same kinds, which --format json lists.\n",
			left_out);
	if (!caveats_are_sure(caveats)) {
		text_write(out, &report->style, COLOR_STRONG, UNSURE_ANSWER);
		putc('\n', out);
	}
}

static void write_top_stacks(const struct report *report, FILE *out)
{
	bool is_brief = !report->is_measure_chosen || is_time_in_functions(report->measure);
	enum quantity leaks = profile_can_measure(report->sums->profile, MEASURE_LOST)
				      ? MEASURE_LOST
				      : MEASURE_LEAKS;
	struct named_stacks named;

	if (trace_has_running_process(report->trace))
		leaks = report_total(report, MEASURE_GROWTH) ? MEASURE_GROWTH : MEASURE_LIVE;
	report_name_callers(report, BY_LINE, &named);
	write_stacks(report, out, &named, report->measure,
		     report->top
			     ?: is_brief ? STACKS_IN_SUMMARY
					 : STACKS_OF_CHOSEN_MEASURE);
	if (!report->is_measure_chosen &&
	    (report_total(report, measures[leaks].counted) || report_total(report, leaks)))
		write_stacks(report, out, &named, leaks, report->top ?: LEAKS_IN_SUMMARY);
	for (enum quantity bad = MEASURE_STRAY_CLOSES; bad <= MEASURE_DOUBLE_CLOSES; bad++) {
		if (!report->is_measure_chosen && report_total(report, bad))
			write_stacks(report, out, &named, bad, report->top ?: LEAKS_IN_SUMMARY);
	}
	named_stacks_deinit(&named);
	if (!report->base && (!report->is_measure_chosen || report->measure == MEASURE_LEAKS ||
			      report->measure == MEASURE_LIVE))
		text_write_open_resources(report, out, report->descriptors ?: report->sums);
}

static void write_report(struct report *report, FILE *out)
{
	write_trace(report, out, "Trace", report->sums);
	if (report->base) {
		write_trace(report, out, "Compared to", report->base);
		write_changes(report, out);
	} else {
		write_totals(report, out);
	}
	text_write_bad_frees(report, out);
	if (report->grouping && !(report->each && report->grouping == GROUP_FIELD))
		text_write_groups(report, out);
	if (report->each)
		text_write_stretches(report, out);
	if (!report->grouping && !report->each)
		write_top_stacks(report, out);
	write_warnings(report, out);
}

const struct report_format text_format = {
	.name = "text",
	.file_pattern = "*.@(txt|text|log|out)",
	.can_compare = true,
	.has_tables = true,
	.notes_shown_modules = true,
	.write = write_report,
};
