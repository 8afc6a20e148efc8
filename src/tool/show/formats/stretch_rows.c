/* SPDX-License-Identifier: MIT */
#include "tool/show/formats/stretch_rows.h"

#include "tool/show/formats/groups.h"

void stretch_rows_deinit(struct stretch_report *each)
{
	vector_deinit(&each->rows);
	string_pool_deinit(&each->names);
}

struct spread stretch_row_change(const struct stretch_row *row, enum stretch_column column)
{
	const struct spread *after = &row->after.spreads[column],
			    *before = &row->before.spreads[column];

	return (struct spread){ after->median - before->median,
				after->percentile_99 - before->percentile_99,
				after->maximum - before->maximum };
}

int64_t stretch_row_amount(const struct stretch_row *row)
{
	struct spread change = stretch_row_change(row, COLUMN_VALUE);

	return MAX(change.maximum, MAX(change.median, change.percentile_99));
}

bool report_has_column(const struct report *report, enum stretch_column column)
{
	enum quantity measure = measure_of_column(column, report->measure);

	return (column == COLUMN_VALUE) == (measure == report->measure) &&
	       profile_can_measure(report->sums->profile, measure);
}

static uint32_t number_in_grouping(enum grouping grouping, const struct stretch *stretch)
{
	switch (grouping) {
	case GROUP_THREAD:
		return stretch->thread->number;
	case GROUP_PROCESS:
		return stretch->thread->process->number;
	case GROUP_EVENT:
		return stretch->event;
	default:
		return stretch->group;
	}
}

/* Stretches of one name are of one kind, in either trace. A kind is its name's number. */
static void sort_into_kinds(const struct report *report, const struct trace_info *trace,
			    struct stretch_ranking *ranking, struct string_pool *names)
{
	VECTOR(uint32_t) kinds = { 0 }; /* each + 1 */

	vector_for_each(measured, &ranking->stretches) {
		uint32_t number = number_in_grouping(report->grouping, measured->stretch);
		uint32_t *kind = annotation_at(&kinds, number);

		if (!*kind) {
			char *name = group_of_number(report, trace, number).name;

			*kind = string_pool_add(names, name) + 1;
			free(name);
		}
		measured->kind = *kind - 1;
	}
	vector_deinit(&kinds);
}

static int compare_stretch_rows(const void *left, const void *right)
{
	const struct stretch_row *a = left, *b = right;
	int64_t a_longest = stretch_row_change(a, COLUMN_DURATION).maximum;
	int64_t b_longest = stretch_row_change(b, COLUMN_DURATION).maximum;

	if (stretch_row_amount(a) != stretch_row_amount(b))
		return stretch_row_amount(a) < stretch_row_amount(b) ? 1 : -1;
	if (a_longest != b_longest)
		return a_longest < b_longest ? 1 : -1;
	return strcmp(a->name, b->name);
}

void stretch_rows_make(const struct report *report, struct stretch_report *each,
		       struct stretch_ranking *base)
{
	struct stretch_figures *after, *before;
	size_t count;

	each->whole = (struct stretch_row){ .after = each->ranking.figures };
	if (base)
		each->whole.before = base->figures;
	if (!grouping_sorts_stretches(report->grouping))
		return;
	sort_into_kinds(report, report->trace, &each->ranking, &each->names);
	if (base)
		sort_into_kinds(report, report->base->trace, base, &each->names);
	count = each->names.strings.count + 1;
	after = spread_by_kind(&each->ranking, count);
	before = spread_by_kind(base ?: &(struct stretch_ranking){ 0 }, count);
	for (uint32_t kind = 0; kind < count; kind++) {
		if (after[kind].count || before[kind].count)
			vector_push(&each->rows,
				    (struct stretch_row){ string_pool_text(&each->names, kind),
							  after[kind], before[kind] });
	}
	if (each->rows.count)
		qsort(each->rows.items, each->rows.count, sizeof(*each->rows.items),
		      compare_stretch_rows);
	free(after);
	free(before);
}
