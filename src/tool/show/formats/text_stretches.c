/* SPDX-License-Identifier: MIT */
#include "tool/show/formats/text_stretches.h"

#include <inttypes.h>

#include "tool/show/formats/stretch_rows.h"
#include "tool/show/formats/text_stacks.h"
#include "tool/show/formats/text_tables.h"

enum {
	KINDS_SHOWN = 25,
	STACKS_OF_A_STRETCH = 2,
	CELL_WIDTH = 11,
};

/* The duration comes first. */
static const enum stretch_column shown_columns[] = { COLUMN_DURATION, COLUMN_VALUE,
						     COLUMN_ALLOCATIONS, COLUMN_CPU, COLUMN_WAIT };

static const struct measure *about_column(const struct report *report, enum stretch_column column)
{
	return report_measure(report, measure_of_column(column, report->measure));
}

static struct amount_text spell(const struct report *report, int64_t amount, enum unit unit)
{
	return (report->base ? change_for_reading : amount_for_reading)(amount, unit);
}

static void write_spread(const struct report *report, FILE *out, enum stretch_column column)
{
	const struct measure *about = about_column(report, column);
	struct spread spread = stretch_row_change(&report->each->whole, column);

	fprintf(out, "%-13s%12s %12s %12s\n", about->name,
		spell(report, spread.median, about->unit).text,
		spell(report, spread.percentile_99, about->unit).text,
		spell(report, spread.maximum, about->unit).text);
}

/* The duration and the measure get all three figures, and the others two, to keep a row short. */
static int cells_of(const struct report *report, enum stretch_column column)
{
	if (!report_has_column(report, column))
		return 0;
	return column <= COLUMN_DURATION ? 3 : 2;
}

static void write_table_heading(const struct report *report, FILE *out)
{
	int indent = CELL_WIDTH;

	for (size_t i = 0; i < ARRAY_SIZE(shown_columns); i++) {
		int width = cells_of(report, shown_columns[i]) * CELL_WIDTH;

		if (width) {
			fprintf(out, "%*s", indent + width,
				about_column(report, shown_columns[i])->name);
			indent = 0;
		}
	}
	fprintf(out, "\n%*s", CELL_WIDTH, "Runs");
	for (size_t i = 0; i < ARRAY_SIZE(shown_columns); i++) {
		int cells = cells_of(report, shown_columns[i]);

		if (cells)
			fprintf(out, "%*s%*s%*s", CELL_WIDTH, "Median", (cells - 2) * CELL_WIDTH,
				cells > 2 ? "99%" : "", CELL_WIDTH, "Maximum");
	}
	putc('\n', out);
}

static void write_cell(FILE *out, struct amount_text amount)
{
	fprintf(out, " %*s", CELL_WIDTH - 1, amount.text);
}

static void write_name(const struct report *report, FILE *out, const char *name)
{
	text_write_function(out, &report->style, &(struct function){ NULL, name, name });
}

static void write_row(const struct report *report, FILE *out, const struct stretch_row *row)
{
	write_cell(out, spell(report, row->after.count - row->before.count, UNIT_COUNT));
	for (size_t i = 0; i < ARRAY_SIZE(shown_columns); i++) {
		struct spread spread = stretch_row_change(row, shown_columns[i]);
		enum unit unit = about_column(report, shown_columns[i])->unit;
		int cells = cells_of(report, shown_columns[i]);

		if (!cells)
			continue;
		write_cell(out, spell(report, spread.median, unit));
		if (cells > 2)
			write_cell(out, spell(report, spread.percentile_99, unit));
		write_cell(out, spell(report, spread.maximum, unit));
	}
	fputs("  ", out);
	write_name(report, out, row->name);
	if (report->base && (!row->after.count || !row->before.count))
		fputs(row->after.count ? " (new)" : " (gone)", out);
	putc('\n', out);
}

static void write_table(const struct report *report, FILE *out)
{
	const struct stretch_report *each = report->each;
	size_t top = MIN(each->rows.count, MAX(report->top, KINDS_SHOWN));

	text_write_heading(report, out,
			   xformat("%s by %s (%zu of %zu)", report->base ? "Changes" : "Stretches",
				   report_grouping_name(report), top, each->rows.count));
	write_table_heading(report, out);
	for (size_t i = 0; i < top; i++)
		write_row(report, out, &each->rows.items[i]);
}

static void write_worst_heading(const struct report *report, FILE *out,
				const struct measured_stretch *measured)
{
	const struct stretch *stretch = measured->stretch;
	const struct measure *about = report_measure(report, report->measure);
	char *thread = text_of_thread(stretch->thread, report->trace->has_several_hosts);
	int64_t start = stretch->start - report->trace->first_time;
	int64_t value = measured->columns[COLUMN_VALUE];
	bool is_count = about->unit == UNIT_COUNT;
	char *amount =
		report->measure == MEASURE_DURATION
			? xstrdup("")
			: xformat("%s%s%s%s in ", amount_for_reading(value, about->unit).text,
				  is_count ? " " : "", is_count ? about->noun : "",
				  is_count ? plural(value) : "");

	text_write_heading(
		report, out,
		xformat("%s%s%s, from %" PRId64 ".%09" PRId64 " in %s", amount,
			amount_for_reading(stretch->end - stretch->start, UNIT_NANOSECONDS).text,
			stretch->has_ended ? "" : " and not ended", start / NANOSECONDS_PER_SECOND,
			start % NANOSECONDS_PER_SECOND, thread));
	free(amount);
	free(thread);
}

static void write_split(FILE *out, const struct time_split *split)
{
	fprintf(out, "  %s running, %s asleep, %s preempted", DURATION(split->running),
		DURATION(split->asleep), DURATION(split->preempted));
	if (split->undetermined)
		fprintf(out, ", %s undetermined", DURATION(split->undetermined));
	putc('\n', out);
}

static void write_stacks(const struct report *whole, FILE *out, const struct sums *sums,
			 enum quantity measure)
{
	struct report report = *whole;
	struct named_stacks named;
	shown_rows shown;
	row_list rows;

	report.sums = sums;
	report.base = NULL;
	report.measure = measure;
	report_name_callers(&report, BY_LINE, &named);
	rows = rank_stacks(&named, report.sums, NULL, report.measure, true);
	shown = text_merge_rows(&report, &named, report.measure, &rows);
	for (size_t i = 0; i < shown.count && i < STACKS_OF_A_STRETCH; i++)
		text_write_row(&report, out, &named, &shown.items[i], report.measure);
	if (shown.count > STACKS_OF_A_STRETCH)
		fprintf(out, "  ... and %zu more\n", shown.count - STACKS_OF_A_STRETCH);
	vector_deinit(&shown);
	vector_deinit(&rows);
	named_stacks_deinit(&named);
}

static void write_worst(const struct report *whole, FILE *out, const struct worst_stretch *worst)
{
	write_worst_heading(whole, out, worst->measured);
	if (whole->grouping == GROUP_FIELD) {
		fputs("  ", out);
		write_name(whole, out,
			   string_pool_text(&whole->each->names, worst->measured->kind));
		putc('\n', out);
	}
	if (worst->fields && *worst->fields)
		fprintf(out, "  { %s }\n", worst->fields);
	if (worst->has_split)
		write_split(out, &worst->split);
	if (worst->has_split && worst->measure != MEASURE_WAIT)
		write_stacks(whole, out, &worst->sums, MEASURE_WAIT);
	write_stacks(whole, out, &worst->sums, worst->measure);
}

void text_write_stretches(const struct report *report, FILE *out)
{
	const struct selection *selection = report->sums->profile->selector.selection;
	const struct stretch_row *whole = &report->each->whole;

	text_write_heading(report, out,
			   xformat("%" PRId64 " stretch%s from %s to %s", whole->after.count,
				   whole->after.count == 1 ? "" : "es", selection->opening_event,
				   selection->closing_event));
	if (!whole->after.count && !whole->before.count)
		return;
	fprintf(out, "%-13s%12s %12s %12s\n", report->base ? "Change in" : "", "Median", "99%",
		"Maximum");
	for (enum stretch_column column = 0; column < STRETCH_COLUMNS; column++) {
		if (report_has_column(report, column))
			write_spread(report, out, column);
	}
	if (report->each->rows.count)
		write_table(report, out);
	vector_for_each(worst, &report->each->worst)
		write_worst(report, out, worst);
}
