/* SPDX-License-Identifier: MIT */
/*
 * Ranks the stretches of --between, and computes the distribution of their figures for each kind of
 * stretch.
 */
#ifndef TOOL_ANALYSE_RANK_STRETCH_RANKING_H
#define TOOL_ANALYSE_RANK_STRETCH_RANKING_H

#include "tool/analyse/rank/stretches.h"

/* The figures that are shown for each stretch. */
enum stretch_column {
	COLUMN_VALUE,
	COLUMN_DURATION,
	COLUMN_ALLOCATIONS,
	COLUMN_CPU,
	COLUMN_WAIT,
	STRETCH_COLUMNS
};

/* Returns the measure in a column. For COLUMN_VALUE, that is the report's own measure. */
enum quantity measure_of_column(enum stretch_column column, enum quantity measure);

struct measured_stretch {
	const struct stretch *stretch;
	int64_t columns[STRETCH_COLUMNS];
	uint32_t kind; /* the caller sets this before spread_by_kind */
};

/* These are nearest-rank percentiles, so each is the value of some real stretch. */
struct spread {
	int64_t median, percentile_99, maximum;
};

struct stretch_figures {
	int64_t count;
	struct spread spreads[STRETCH_COLUMNS];
};

struct stretch_ranking {
	VECTOR(struct measured_stretch) stretches; /* by value, and then by duration */
	struct stretch_figures figures;
	int64_t total_duration;
};

/* The profile can take no more events afterwards. The caller frees the list. */
struct stretch_ranking rank_stretches(struct stretch_profile *profile);

/* Returns the figures for each kind from 0 to kind_count - 1. The caller frees the array. */
struct stretch_figures *spread_by_kind(const struct stretch_ranking *ranking, size_t kind_count);

#endif
