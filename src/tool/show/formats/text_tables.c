/* SPDX-License-Identifier: MIT */
#include "tool/show/formats/text_tables.h"

#include <inttypes.h>
#include <string.h>

#include "tool/show/formats/escape.h"
#include "tool/show/formats/groups.h"

enum {
	GROUPS_SHOWN = 15,
	BIN_NAME_WIDTH = 18,
	LONGEST_BAR = 24,
};

void text_write_heading(const struct report *report, FILE *out, char *heading)
{
	putc('\n', out);
	text_write(out, &report->style, COLOR_STRONG, heading);
	putc('\n', out);
	free(heading);
}

void text_write_label(const struct report *report, FILE *out, const char *label)
{
	text_write(out, &report->style, COLOR_STRONG, label);
	fprintf(out, "%*s", 13 - (int) strlen(label), "");
}

static void write_error(const struct report *report, FILE *out, const struct row *row)
{
	if (report_is_estimate(report, report->measure))
		fprintf(out, " +/- %-10s",
			amount_for_reading(error_of_variance(row->variance),
					   report_measure(report, report->measure)->unit)
				.text);
}

static void write_group_amounts(const struct report *report, FILE *out, const struct row *row)
{
	const struct measure *about = report_measure(report, report->measure);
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
	if (about->counted)
		fprintf(out, " %10" PRId64 " %s%-1s", row->count, about->noun, plural(row->count));
}

static void write_group(const struct report *report, FILE *out, const struct group *group,
			int64_t largest)
{
	if (group->place)
		note_if_unnamed(report->style.shown_modules, group->place);
	write_group_amounts(report, out, &group->row);
	fputs("  ", out);
	if (group->bin && !report->base && group->row.amount) {
		fprintf(out, "%-*s", BIN_NAME_WIDTH, group->name);
		for (int i = 0; i < (double) LONGEST_BAR * group->row.amount / largest; i++)
			putc('#', out);
	} else if (report->grouping == GROUP_FUNCTION || report->grouping == GROUP_FIELD) {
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
	text_write_heading(report, out,
			   xformat("%s of %s by %s (%zu of %zu)", report->base ? "Changes" : "Sums",
				   report_measure(report, report->measure)->title,
				   report_grouping_name(report), top, groups.count));
	if (report->base)
		fprintf(out, "%12s %12s %12s\n", "Before", "After", "Change");
	for (size_t i = 0; i < top; i++)
		write_group(report, out, &groups.items[i], largest);
	groups_deinit(&groups);
}
