/* SPDX-License-Identifier: MIT */
#include "tool/show/top/top_table.h"

#include <math.h>
#include <sys/param.h>
#include <time.h>

#include "tool/analyse/heap/estimates.h"
#include "tool/read/trace/reader.h"

#define RECENT_NANOSECONDS (5 * NANOSECONDS_PER_SECOND)

struct recent_bytes {
	double bytes, variance;
};

struct top_reading {
	struct top_table *table;
	struct trace_info trace;
	struct profile profile;
	int64_t recent_from;
	VECTOR(struct recent_bytes) recent; /* by the stack table's stack */
	VECTOR(uint32_t) rows_of_stacks;    /* by named stack: index + 1 */
};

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
	named_stacks_deinit(&table->named);
	vector_deinit(&table->rows);
	caveats_deinit(&table->caveats);
}

static void note_selected(void *data, const struct event *event)
{
	struct top_reading *reading = data;
	double weight = fmax(event->block.weight, 1), bytes = (double) event->block.size * weight;
	struct recent_bytes *recent;

	if ((event->kind != EVENT_ALLOC && event->kind != EVENT_REALLOC) || event->age ||
	    event->is_resource || !event->block.address || event->time < reading->recent_from)
		return;
	recent = annotation_at(&reading->recent, event->stack);
	recent->bytes += bytes;
	recent->variance += bytes * bytes * (1 - 1 / weight);
}

static bool add_to_profile(void *profile, const struct event *event)
{
	profile_add(profile, event);
	return true;
}

static void add_amount(struct top_reading *reading, const struct site *site, enum top_column column,
		       int64_t amount, double variance)
{
	struct top_table *table = reading->table;
	uint32_t stack, *number;

	if (!amount)
		return;
	stack = named_stacks_add_site(&table->named, site);
	number = annotation_at(&reading->rows_of_stacks, stack);
	if (!*number || !table->rows.items) {
		vector_push(&table->rows, (struct top_row){ .stack = stack });
		*number = table->rows.count;
	}
	table->rows.items[*number - 1].amounts[column] += amount;
	table->rows.items[*number - 1].variances[column] += variance;
	table->total.amounts[column] += amount;
	table->total.variances[column] += variance;
}

static void add_rates(struct top_reading *reading)
{
	const struct trace_info *trace = &reading->trace;
	double seconds =
		(double) (trace->last_time - MAX(reading->recent_from, trace->first_time)) /
		NANOSECONDS_PER_SECOND;

	/* A lone event is no rate. */
	seconds = fmax(seconds, 1);
	for (uint32_t stack = 0; stack < reading->recent.count; stack++) {
		struct recent_bytes recent = reading->recent.items[stack];

		add_amount(reading, &(struct site){ .stack = stack, .is_allocation = true },
			   TOP_RATE, llround(recent.bytes / seconds),
			   recent.variance / (seconds * seconds));
	}
}

static void take_sums(struct top_reading *reading)
{
	const struct trace_info *trace = &reading->trace;
	struct top_table *table = reading->table;
	struct sums sums;

	sums_init(&sums, &reading->profile, &(struct suppressions){ 0 });
	table->rows.count = 0;
	table->total = (struct top_row){ 0 };
	vector_for_each(site, &sums.sites) {
		add_amount(reading, site, TOP_LIVE, site->sums[MEASURE_LIVE],
			   sums_variance(&sums, site, MEASURE_LIVE));
		add_amount(reading, site, TOP_GROWTH, site->sums[MEASURE_GROWTH],
			   sums_variance(&sums, site, MEASURE_GROWTH));
	}
	add_rates(reading);
	table->total.variances[TOP_LIVE] = variance_of_total(&sums, MEASURE_LIVE);
	table->total.variances[TOP_GROWTH] = variance_of_total(&sums, MEASURE_GROWTH);
	caveats_deinit(&table->caveats);
	table->caveats = (caveat_list){ 0 };
	caveats_of_sums(&table->caveats, &sums, MEASURE_GROWTH);
	caveats_of_names(&table->caveats, trace->stacks, NULL);
	sums_deinit(&sums);
	table->first_time = trace->first_time;
	table->last_time = trace->last_time;
	table->sample_interval = trace->sample_interval;
	table->is_being_recorded = trace->health.is_being_recorded;
	table->is_finished = trace->health.is_finished;
	table->has_been_read = true;
}

static char *read_once(struct top_table *table)
{
	static const struct selection everything = { .wants_live = true, .wants_growth = true };
	struct top_reading reading = {
		.table = table, .trace = { .path = table->path, .stacks = table->named.table }
	};
	char *error;

	/* The rate of a program that has gone quiet falls, though its last event stays the last. */
	reading.recent_from = (table->is_being_recorded ? time(NULL) * NANOSECONDS_PER_SECOND
							: table->last_time) -
			      RECENT_NANOSECONDS;
	profile_init(&reading.profile, &reading.trace, &everything);
	reading.profile.observer =
		(struct profile_observer){ .event = note_selected, .data = &reading };
	error = trace_read(&reading.trace, &(struct event_listener){ .event = add_to_profile,
								     .data = &reading.profile });
	if (!error)
		take_sums(&reading);
	profile_deinit(&reading.profile);
	trace_info_deinit(&reading.trace);
	vector_deinit(&reading.recent);
	vector_deinit(&reading.rows_of_stacks);
	return error;
}

char *top_table_read(struct top_table *table)
{
	/* The first reading finds out what is recent. */
	char *error = table->has_been_read ? NULL : read_once(table);

	return error ?: read_once(table);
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
