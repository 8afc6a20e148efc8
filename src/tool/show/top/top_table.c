/* SPDX-License-Identifier: MIT */
#include "tool/show/top/top_table.h"

#include <math.h>
#include <string.h>

#include "tool/analyse/heap/estimates.h"
#include "tool/analyse/resident/rss_series.h"

/* The measure of each column. The rate is not a measure, and is there whenever the heap is. */
static const enum quantity column_measures[TOP_COLUMNS] = {
	[TOP_LIVE] = MEASURE_LIVE, [TOP_GROWTH] = MEASURE_GROWTH, [TOP_RATE] = MEASURE_LIVE,
	[TOP_CPU] = MEASURE_CPU,   [TOP_WAIT] = MEASURE_WAIT,
};

typedef VECTOR(uint32_t) row_numbers; /* by named stack: index + 1 */

void top_table_init(struct top_table *table, const char *path, struct stack_table *stacks,
		    bool keeps_all_frames)
{
	static const pattern_list no_wrappers;

	*table = (struct top_table){ .path = path };
	named_stacks_init(&table->named, stacks, BY_LINE, keeps_all_frames);
	table->named.allocators = keeps_all_frames ? NULL : &no_wrappers;
	table->named.folds_library = !keeps_all_frames;
}

void top_table_deinit(struct top_table *table)
{
	top_reading_deinit(&table->reading);
	named_stacks_deinit(&table->named);
	vector_deinit(&table->rows);
	caveats_deinit(&table->caveats);
}

static void add_amount(struct top_table *table, row_numbers *numbers, const struct site *site,
		       enum top_column column, int64_t amount, double variance)
{
	uint32_t stack, *number;

	if (!amount)
		return;
	stack = named_stacks_add_site(&table->named, site);
	number = annotation_at(numbers, stack);
	if (!*number || !table->rows.items) {
		vector_push(&table->rows, (struct top_row){ .stack = stack });
		*number = table->rows.count;
	}
	table->rows.items[*number - 1].amounts[column] += amount;
	table->rows.items[*number - 1].variances[column] += variance;
	table->total.amounts[column] += amount;
	table->total.variances[column] += variance;
}

/* Samples fall on every line of a function. Those lines would give many rows that look alike. */
static uint32_t without_innermost_line(struct stack_table *stacks, uint32_t stack)
{
	const char *symbol =
		is_root(stack) ? NULL : stack_table_symbol(stacks, stack_table_top(stacks, stack));

	if (!symbol)
		return stack;
	return call_tree_add(&stacks->tree, call_tree_caller(&stacks->tree, stack),
			     stack_table_add_frame(stacks, FRAME_NAME, NULL,
						   string_pool_add(&stacks->strings, symbol)));
}

static void fill_rows(struct top_table *table, const struct sums *sums)
{
	row_numbers numbers = { 0 };

	table->rows.count = 0;
	table->total = (struct top_row){ 0 };
	vector_for_each(site, &sums->sites) {
		add_amount(table, &numbers, site, TOP_LIVE, site->sums[MEASURE_LIVE],
			   sums_variance(sums, site, MEASURE_LIVE));
		add_amount(table, &numbers, site, TOP_GROWTH, site->sums[MEASURE_GROWTH],
			   sums_variance(sums, site, MEASURE_GROWTH));
		add_amount(table, &numbers, site, TOP_WAIT, site->sums[MEASURE_WAIT], 0);
		if (site->sums[MEASURE_CPU])
			add_amount(table, &numbers,
				   &(struct site){ .stack = without_innermost_line(
							   table->named.table, site->stack) },
				   TOP_CPU, site->sums[MEASURE_CPU], 0);
	}
	for (uint32_t stack = 0; stack < table->reading.recent_of_stacks.count; stack++) {
		const struct recent_bytes rate = top_reading_rate(&table->reading, stack);

		add_amount(table, &numbers, &(struct site){ .stack = stack, .is_allocation = true },
			   TOP_RATE, llround(rate.bytes), rate.variance);
	}
	table->total.variances[TOP_LIVE] = variance_of_total(sums, MEASURE_LIVE);
	table->total.variances[TOP_GROWTH] = variance_of_total(sums, MEASURE_GROWTH);
	vector_deinit(&numbers);
}

/* Most caveats are of the trace, and so come again with each measure. */
static void add_caveats(caveat_list *caveats, const struct sums *sums, enum quantity measure)
{
	caveat_list found = { 0 };

	caveats_of_sums(&found, sums, measure);
	vector_for_each(caveat, &found) {
		bool is_new = true;

		vector_for_each(known, caveats)
			is_new &= strcmp(known->message, caveat->message) != 0;
		if (is_new)
			caveats_add(caveats, caveat->code, caveat->doubt, "%s", caveat->message);
	}
	caveats_deinit(&found);
}

/*
 * Returns the RSS of the largest running process, since a sum would count shared pages twice. If
 * all have ended, it returns the last RSS of the process with the highest peak.
 */
static int64_t current_rss(const struct profile *profile)
{
	const struct rss_series *highest = profile_highest_rss(profile);
	int64_t largest = 0;

	vector_for_each(process, &profile->trace->processes.processes) {
		const struct rss_series *rss = profile_rss_series(profile, *process);

		if (rss && !(*process)->end_time && !(*process)->death_time)
			largest = MAX(largest, rss->latest);
	}
	return largest || !highest ? largest : highest->latest;
}

static void take_sums(struct top_table *table)
{
	const struct trace_info *trace = &table->reading.trace;
	struct sums sums;

	sums_init(&sums, &table->reading.profile, &(struct suppressions){ 0 });
	fill_rows(table, &sums);
	table->rss = current_rss(sums.profile);
	for (enum top_column i = 0; i < TOP_COLUMNS; i++)
		table->shows[i] = profile_can_measure(sums.profile, column_measures[i]);
	caveats_deinit(&table->caveats);
	table->caveats = (caveat_list){ 0 };
	/* If there is nothing at all to show, the caveats of growth say what to record. */
	if (table->shows[TOP_GROWTH] || !(table->shows[TOP_CPU] || table->shows[TOP_WAIT]))
		add_caveats(&table->caveats, &sums, MEASURE_GROWTH);
	for (enum top_column i = TOP_CPU; i < TOP_COLUMNS; i++) {
		if (table->shows[i])
			add_caveats(&table->caveats, &sums, column_measures[i]);
	}
	caveats_of_names(&table->caveats, trace->stacks, NULL);
	sums_deinit(&sums);
	table->first_time = trace->first_time;
	table->last_time = trace->last_time;
	table->sample_interval = trace->sample_interval;
	table->is_being_recorded = trace->health.is_being_recorded;
	table->is_final =
		trace_is_made_by_record(&trace->health) && !trace->health.is_being_recorded;
	table->has_been_read = true;
}

char *top_table_read(struct top_table *table)
{
	char *error = top_reading_update(&table->reading, table->path, table->named.table);

	if (!error && table->reading.follower && !table->reading.trace.event_count)
		error = xstrdup("the recording has no events yet.");
	if (!error)
		take_sums(table);
	return error;
}

static int compare_top_rows(const void *left, const void *right, void *first)
{
	const struct top_row *a = left, *b = right;

	for (unsigned i = 0; i < TOP_COLUMNS; i++) {
		unsigned column = (*(enum top_column *) first + i) % TOP_COLUMNS;

		if (a->amounts[column] != b->amounts[column])
			return a->amounts[column] < b->amounts[column] ? 1 : -1;
	}
	return (a->stack > b->stack) - (a->stack < b->stack);
}

void top_table_sort(struct top_table *table, enum top_column column)
{
	if (table->rows.count)
		qsort_r(table->rows.items, table->rows.count, sizeof(struct top_row),
			compare_top_rows, &column);
}
