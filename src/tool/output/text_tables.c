#include "tool/output/text_tables.h"

#include <inttypes.h>

#include "tool/output/escape.h"
#include "tool/output/groups.h"
#include "tool/output/text_stacks.h"

enum {
	GROUPS_SHOWN = 15,
	STACKS_OF_A_STRETCH = 2,
	BIN_NAME_WIDTH = 18,
	LONGEST_BAR = 24,
};

static void write_heading(const struct report *report, FILE *out, char *heading)
{
	putc('\n', out);
	text_write(out, &report->style, COLOR_STRONG, heading);
	putc('\n', out);
	free(heading);
}

static void write_error(const struct report *report, FILE *out, const struct row *row)
{
	if (report_is_estimate(report, report->measure))
		fprintf(out, " +/- %-10s",
			amount_for_reading(error_of_variance(row->variance),
					   measures[report->measure].unit)
				.text);
}

static void write_group_amounts(const struct report *report, FILE *out, const struct row *row)
{
	const struct measure *about = &measures[report->measure];
	int64_t total = report->sums->totals[report->measure];

	if (report->base) {
		fprintf(out, "%12s %12s %12s",
			amount_for_reading(row->base_amount, about->unit).text,
			amount_for_reading(row->amount, about->unit).text,
			change_for_reading(row_change(row), about->unit).text);
		write_error(report, out, row);
		return;
	}
	fprintf(out, "%12s", amount_for_reading(row->amount, about->unit).text);
	write_error(report, out, row);
	if (!has_own_peaks(report))
		fprintf(out, " %6.1f%%", total ? 100.0 * row->amount / total : 0);
	if (about->counted != report->measure)
		fprintf(out, " %10" PRId64 " %s%-1s", row->count, about->noun, plural(row->count));
}

static void write_group(const struct report *report, FILE *out, const struct group *group,
			int64_t largest)
{
	write_group_amounts(report, out, &group->row);
	fputs("  ", out);
	if (group->bin && !report->base && group->row.amount) {
		fprintf(out, "%-*s", BIN_NAME_WIDTH, group->name);
		for (int i = 0; i < (double) LONGEST_BAR * group->row.amount / largest; i++)
			putc('#', out);
	} else if (report->grouping == GROUP_FUNCTION) {
		text_write_function(out, &report->style,
				    &(struct function){ NULL, group->name, group->name });
	} else {
		write_plain(out, text_of_path(&report->style, group->name), "");
	}
	if (group->module) {
		text_write(out, &report->style, COLOR_FAINT, " in ");
		text_write(out, &report->style, COLOR_FAINT, group->module);
	}
	putc('\n', out);
}

void text_write_groups(const struct report *report, FILE *out)
{
	group_list groups = report_groups(report);
	size_t top = is_histogram(report->grouping) ? groups.count : report->top ?: GROUPS_SHOWN;
	int64_t largest = 1;

	top = top < groups.count ? top : groups.count;
	vector_for_each(group, &groups)
		largest = group->row.amount > largest ? group->row.amount : largest;
	write_heading(report, out,
		      xformat("%s of %s by %s (%zu of %zu)", report->base ? "Changes" : "Sums",
			      measures[report->measure].title, grouping_names[report->grouping],
			      top, groups.count));
	if (report->base)
		fprintf(out, "%12s %12s %12s\n", "Before", "After", "Change");
	for (size_t i = 0; i < top; i++)
		write_group(report, out, &groups.items[i], largest);
	groups_deinit(&groups);
}

static void write_spread(FILE *out, const char *label, const struct spread *spread, enum unit unit)
{
	fprintf(out, "%-13s%12s %12s %12s\n", label, amount_for_reading(spread->median, unit).text,
		amount_for_reading(spread->percentile_99, unit).text,
		amount_for_reading(spread->maximum, unit).text);
}

static void write_worst(const struct report *whole, FILE *out, const struct worst_stretch *worst)
{
	const struct stretch *stretch = worst->stretch;
	const struct measure *about = &measures[whole->measure];
	char *thread = text_of_thread(stretch->thread, whole->recording->has_several_hosts);
	int64_t start = stretch->start - whole->recording->first_time;
	bool is_count = about->unit == UNIT_COUNT;
	struct report report = *whole;
	struct named_stacks named;
	shown_rows shown;
	row_list rows;

	write_heading(
		whole, out,
		xformat("%s%s%s%s in %s%s, from %" PRId64 ".%09" PRId64 " in %s",
			amount_for_reading(stretch->value, about->unit).text, is_count ? " " : "",
			is_count ? about->noun : "", is_count ? plural(stretch->value) : "",
			amount_for_reading(stretch->end - stretch->start, UNIT_NANOSECONDS).text,
			stretch->has_ended ? "" : " and not ended", start / NANOSECONDS_PER_SECOND,
			start % NANOSECONDS_PER_SECOND, thread));
	free(thread);
	if (worst->fields && *worst->fields)
		fprintf(out, "  { %s }\n", worst->fields);
	report.sums = &worst->sums;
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

void text_write_stretches(const struct report *report, FILE *out)
{
	const struct selection *selection = report->sums->profile->selector.selection;
	const struct stretch_ranking *ranking = &report->each->ranking;
	size_t count = ranking->stretches.count;

	write_heading(report, out,
		      xformat("%zu stretch%s from %s to %s", count, count == 1 ? "" : "es",
			      selection->opening_event, selection->closing_event));
	if (!count)
		return;
	fprintf(out, "%-13s%12s %12s %12s\n", "", "Median", "99%", "Maximum");
	write_spread(out, measures[report->measure].name, &ranking->values,
		     measures[report->measure].unit);
	write_spread(out, "duration", &ranking->durations, UNIT_NANOSECONDS);
	vector_for_each(worst, &report->each->worst)
		write_worst(report, out, worst);
}
