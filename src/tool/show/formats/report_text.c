/* SPDX-License-Identifier: MIT */
/* The summary for people, which fits a screen unless they ask for more. */
#include <ctype.h>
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

static void write_heaps(const struct report *report, FILE *out)
{
	size_t used = 0, shown = 0;
	bool has_custom = false, shows_live = trace_has_running_process(report->trace);

	vector_for_each(heap, &heap_result(report->sums)->heaps) {
		used += heap->heap->allocations || heap->live;
		has_custom |= heap->heap->allocations && heap->heap->name;
	}
	if (used < 2 && !has_custom)
		return;
	fprintf(out, "\n%12s %12s %12s  %s\n", "Allocations", "Peak",
		shows_live ? "Live" : "Leaked", "Heap");
	vector_for_each(item, &heap_result(report->sums)->heaps) {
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

struct text_summary {
	struct summary_writer writer; /* first, so that begin_line can get back here */
	const struct report *report;
};

static void begin_line(struct summary_writer *writer, const char *label)
{
	text_write_label(((struct text_summary *) writer)->report, writer->out, label);
}

static void write_totals(const struct report *report, FILE *out)
{
	struct text_summary summary = { { begin_line, out }, report };

	for_each_analyser(analyser, report->sums->profile) {
		if ((*analyser)->summarise)
			(*analyser)->summarise(report->sums, &summary.writer);
	}
	if (report->descriptors)
		summarise_resources(report->descriptors, &summary.writer);
	if (!profile_counts_resources(report->sums->profile))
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
		text_write_label(report, out, measures[i]->name);
		fprintf(out, "%12s %12s %12s\n",
			amount_for_reading(report->base->totals[i], unit).text,
			amount_for_reading(report->sums->totals[i], unit).text,
			change_for_reading(report_total(report, i), unit).text);
	}
}

static void write_functions(const struct report *report, FILE *out,
			    const struct named_stacks *named, const row_list *rows,
			    enum quantity measure)
{
	function_totals functions = rank_functions(named, rows);
	const char *noun = measures[measure]->noun;

	fprintf(out, "\n%12s %12s %*c%ss  Function\n", "Self", "Total", 12 - (int) strlen(noun),
		toupper((unsigned char) *noun), noun + 1);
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

	if (measure_is(measure, HAS_FUNCTION_TABLE) && shown.count) {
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
	bool is_brief =
		!report->is_measure_chosen || measure_is(report->measure, HAS_FUNCTION_TABLE);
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
	    (report_total(report, count_of(leaks)) || report_total(report, leaks)))
		write_stacks(report, out, &named, leaks, report->top ?: LEAKS_IN_SUMMARY);
	for (enum quantity bad = 0; bad < MEASURE_COUNT; bad++) {
		if (!report->is_measure_chosen && bad != report->measure &&
		    measure_is(bad, IS_DEFECT) && report_total(report, bad))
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
