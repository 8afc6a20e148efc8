/* SPDX-License-Identifier: MIT */
/*
 * A profile's answers so far. Computing them does not change the profile, so the profile can take
 * more events afterwards. But the sums point into the profile, so they are valid only until its
 * next event.
 */
#ifndef TOOL_ANALYSE_CORE_SUMS_H
#define TOOL_ANALYSE_CORE_SUMS_H

#include "tool/analyse/core/profile.h"
#include "tool/analyse/select/suppressions.h"

struct sums {
	const struct profile *profile;
	const struct trace_info *trace;
	const struct suppressions *suppressions;
	site_list sites; /* the profile's sites, with every quantity filled in */
	int64_t totals[QUANTITY_COUNT];
	VECTOR(struct variances) variances; /* by site number, up to the last site with samples */
	int64_t events_by_root[ROOT_COUNT];
	void *results[MEASURE_COUNT]; /* the result of each measure's analyser */
	struct ownership ownership;
	struct sums *overlooked; /* the sums of the profile's member of that name, or NULL */
};

void sums_init(struct sums *sums, const struct profile *profile,
	       const struct suppressions *suppressions);
/* This moves the profile's sites instead of copying them, so the profile takes no more events. */
void sums_init_final(struct sums *sums, struct profile *profile,
		     const struct suppressions *suppressions);
void sums_deinit(struct sums *sums);

static inline void sums_count(struct sums *sums, uint32_t site, enum quantity quantity,
			      int64_t amount)
{
	sums->sites.items[site - 1].sums[quantity] += amount;
}

/* Adds what each of the ledger's accounts held at the ledger's peak to the account's site. */
void sums_count_peak(struct sums *sums, const struct ledger *ledger, enum quantity measure);

static inline void sums_add_variance(struct sums *sums, uint32_t site, enum quantity measure,
				     double variance)
{
	if (variance > 0)
		annotation_at(&sums->variances, site)->of[measure] += variance;
}

/* The site must be one of sums->sites. */
static inline double sums_variance(const struct sums *sums, const struct site *site,
				   enum quantity measure)
{
	size_t number = site - sums->sites.items + 1;

	return number < sums->variances.count ? sums->variances.items[number].of[measure] : 0;
}

/* Begins a line of the summary with the measure's total and its count: "3 ms in 2 waits". */
void summarise_total(const struct sums *sums, struct summary_writer *summary, const char *label,
		     enum quantity measure);

#endif
