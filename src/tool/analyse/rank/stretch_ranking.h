/* SPDX-License-Identifier: MIT */
/* How the stretches of --between differ: the worst first, and how each kind's figures are spread.
 */
#ifndef TOOL_ANALYSE_RANK_STRETCH_RANKING_H
#define TOOL_ANALYSE_RANK_STRETCH_RANKING_H

#include "tool/analyse/rank/stretches.h"

/* What is told of each stretch. */
enum stretch_column {
	COLUMN_VALUE,
	COLUMN_DURATION,
	COLUMN_ALLOCATIONS,
	COLUMN_CPU,
	COLUMN_WAIT,
	STRETCH_COLUMNS
};

/* COLUMN_VALUE has the report's own. */
enum quantity measure_of_column(enum stretch_column column, enum quantity measure);

struct measured_stretch {
	const struct stretch *stretch;
	int64_t columns[STRETCH_COLUMNS];
	uint32_t kind; /* for whoever sorts them into kinds */
};

/* Each is a value that some stretch has: the smallest that so many do not exceed. */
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

/* The figures of each kind, from 0 up to the count. The caller frees them. */
struct stretch_figures *spread_by_kind(const struct stretch_ranking *ranking, size_t kind_count);

#endif
