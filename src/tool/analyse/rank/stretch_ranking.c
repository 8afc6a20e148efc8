/* SPDX-License-Identifier: MIT */
#include "tool/analyse/rank/stretch_ranking.h"

/* Of a thread's segments: those before one, or up to and with it. */
struct running_sums {
	int64_t columns[STRETCH_COLUMNS];
};

/* A duration needs no sum, so its place counts what shows that --focus is in the segment. */
#define COLUMN_SIGNS COLUMN_DURATION

enum quantity measure_of_column(enum stretch_column column, enum quantity measure)
{
	const enum quantity measures_of_columns[STRETCH_COLUMNS] = { measure, MEASURE_DURATION,
								     MEASURE_ALLOCATIONS,
								     MEASURE_CPU, MEASURE_WAIT };

	return measures_of_columns[column];
}

/* For each segment, by its number, its own sums. */
static struct running_sums *sum_segments(struct stretch_profile *profile)
{
	static const struct suppressions no_suppressions;
	struct running_sums *own = xcalloc(profile->segments.count + 1, sizeof(*own));
	struct sums sums;

	/* A measure that excludes events has applied the suppressions already. */
	sums_init_final(&sums, &profile->profile,
			measures[profile->measure]->excludes ? &no_suppressions
							     : profile->suppressions);
	vector_for_each(site, &sums.sites) {
		int64_t *columns = own[site->part].columns;

		if (site->group != SITE_SET_ASIDE)
			columns[COLUMN_VALUE] += site->sums[profile->measure];
		columns[COLUMN_SIGNS] += site->sums[MEASURE_EVENTS] || site->sums[MEASURE_TIME] ||
					 site->sums[FUNCTION_CALLS];
		for (enum stretch_column i = COLUMN_ALLOCATIONS; i < STRETCH_COLUMNS; i++)
			columns[i] += site->sums[measure_of_column(i, profile->measure)];
	}
	sums_deinit(&sums);
	return own;
}

/* Turns each segment's sums into its thread's so far. Returns the segment before each. */
static uint32_t *accumulate(const struct stretch_profile *profile, struct running_sums *sums)
{
	uint32_t *previous = xcalloc(profile->segments.count + 1, sizeof(*previous));
	uint32_t *latest = xcalloc(profile->threads.count + 1, sizeof(*latest));

	for (uint32_t number = 1; number <= profile->segments.count; number++) {
		uint32_t *of_thread = &latest[profile->segments.items[number - 1].thread];

		previous[number] = *of_thread;
		*of_thread = number;
		for (enum stretch_column i = 0; i < STRETCH_COLUMNS; i++)
			sums[number].columns[i] += sums[previous[number]].columns[i];
	}
	free(latest);
	return previous;
}

static void measure_stretches(struct stretch_profile *profile, struct stretch_ranking *ranking)
{
	const bool is_focused = profile->profile.selector.selection->focus.count;
	struct running_sums *sums = sum_segments(profile);
	uint32_t *previous = accumulate(profile, sums);

	vector_for_each(stretch, &profile->stretches) {
		struct measured_stretch measured = { .stretch = stretch };
		int64_t *columns = measured.columns;

		if (!stretch->has_ended) {
			stretch->end = profile->profile.trace->last_time;
			stretch->last_segment =
				profile->threads.items[stretch->thread->number].segment;
		}
		for (enum stretch_column i = 0; i < STRETCH_COLUMNS; i++)
			columns[i] = sums[stretch->last_segment].columns[i] -
				     sums[previous[stretch->first_segment]].columns[i];
		if (is_focused && !columns[COLUMN_SIGNS])
			continue;
		columns[COLUMN_DURATION] = stretch->end - stretch->start;
		if (profile->measure == MEASURE_DURATION)
			columns[COLUMN_VALUE] = columns[COLUMN_DURATION];
		else if (profile->profile.observer.ledgers)
			columns[COLUMN_VALUE] = stretch->peak;
		if (__builtin_add_overflow(ranking->total_duration, columns[COLUMN_DURATION],
					   &ranking->total_duration))
			ranking->total_duration = INT64_MAX;
		vector_push(&ranking->stretches, measured);
	}
	free(previous);
	free(sums);
}

static int compare_descending(const void *left, const void *right)
{
	const int64_t *a = left, *b = right;

	return (*a < *b) - (*a > *b);
}

static int compare_stretches(const void *left, const void *right)
{
	const struct measured_stretch *a = left, *b = right;

	for (enum stretch_column i = COLUMN_VALUE; i <= COLUMN_DURATION; i++) {
		if (a->columns[i] != b->columns[i])
			return compare_descending(&a->columns[i], &b->columns[i]);
	}
	return (a->stretch > b->stretch) - (a->stretch < b->stretch);
}

/* Many columns are in order as they come: the measure's, and those that were not recorded. */
static struct spread spread_of(int64_t *values, size_t count)
{
	size_t ordered = 1;

	while (ordered < count && values[ordered - 1] >= values[ordered])
		ordered++;
	if (ordered < count)
		qsort(values, count, sizeof(*values), compare_descending);
	return count ? (struct spread){ values[count / 2], values[count / 100], values[0] }
		     : (struct spread){ 0 };
}

struct stretch_figures *spread_by_kind(const struct stretch_ranking *ranking, size_t kind_count)
{
	struct stretch_figures *figures = xcalloc(kind_count + 1, sizeof(*figures));
	int64_t *values = xcalloc(ranking->stretches.count + 1, sizeof(*values));
	size_t *ends = xcalloc(kind_count + 1, sizeof(*ends));

	vector_for_each(stretch, &ranking->stretches)
		figures[stretch->kind].count++;
	for (enum stretch_column i = 0; i < STRETCH_COLUMNS; i++) {
		for (size_t kind = 0, start = 0; kind < kind_count; start += figures[kind++].count)
			ends[kind] = start;
		vector_for_each(stretch, &ranking->stretches)
			values[ends[stretch->kind]++] = stretch->columns[i];
		for (size_t kind = 0; kind < kind_count; kind++)
			figures[kind].spreads[i] = spread_of(
				values + ends[kind] - figures[kind].count, figures[kind].count);
	}
	free(ends);
	free(values);
	return figures;
}

struct stretch_ranking rank_stretches(struct stretch_profile *profile)
{
	struct stretch_ranking ranking = { 0 };
	struct stretch_figures *figures;

	stretch_tracker_settle(&profile->profile.selector.stretches);
	measure_stretches(profile, &ranking);
	if (ranking.stretches.count)
		qsort(ranking.stretches.items, ranking.stretches.count,
		      sizeof(*ranking.stretches.items), compare_stretches);
	figures = spread_by_kind(&ranking, 1);
	ranking.figures = *figures;
	free(figures);
	return ranking;
}
