/* SPDX-License-Identifier: MIT */
#include "tool/analyse/core/sums.h"

#include <inttypes.h>

void sums_count_peak(struct sums *sums, const struct ledger *ledger, enum quantity measure)
{
	vector_for_each(account, &ledger->accounts) {
		const struct holding held = ledger_at_peak(ledger, account);

		sums_count(sums, account->site, measure, held.bytes);
		if (count_of(measure) != measure)
			sums_count(sums, account->site, count_of(measure), held.blocks);
		sums_add_variance(sums, account->site, measure,
				  ledger_variance_at_peak(ledger, account));
	}
}

void summarise_total(const struct sums *sums, struct summary_writer *summary, const char *label,
		     enum quantity measure)
{
	const int64_t count = sums->totals[count_of(measure)];

	summary->begin_line(summary, label);
	fprintf(summary->out, "%s in %" PRId64 " %s%s",
		amount_for_reading(sums->totals[measure], measures[measure]->unit).text, count,
		measures[measure]->noun, plural(count));
}

static void sum_totals(struct sums *sums)
{
	const struct call_tree *tree = &sums->trace->stacks->tree;
	uint8_t *roots = xcalloc(tree->nodes.count, 1);

	for (uint32_t node = 0; node < tree->nodes.count; node++)
		roots[node] = is_root(node) ? node : roots[call_tree_caller(tree, node)];
	vector_for_each(site, &sums->sites) {
		for (int i = 0; i < QUANTITY_COUNT; i++)
			sums->totals[i] += site->sums[i];
		sums->events_by_root[roots[site->stack]] += site->sums[MEASURE_EVENTS];
	}
	free(roots);
}

static void init_one(struct sums *sums, const struct profile *profile,
		     const struct suppressions *suppressions, site_list sites)
{
	*sums = (struct sums){ .profile = profile,
			       .trace = profile->trace,
			       .suppressions = suppressions,
			       .sites = sites,
			       .ownership.stacks = profile->trace->stacks };
	vector_for_each(variances, &profile->variances)
		vector_push(&sums->variances, *variances);
	for (enum quantity measure = 0; measure < MEASURE_COUNT; measure++) {
		const struct analyser *analyser = measures[measure]->analyser;

		if (first_of_analyser(measure) != measure)
			sums->results[measure] = sums->results[first_of_analyser(measure)];
		else if (analyser)
			sums->results[measure] = xcalloc(1, analyser->result_size ?: 1);
	}
	for_each_analyser(analyser, profile) {
		if ((*analyser)->sum)
			(*analyser)->sum(sums);
	}
	if (sums->sites.count)
		sum_totals(sums);
}

static site_list copy_sites(const struct profile *profile)
{
	site_list copy = { 0 };

	vector_for_each(site, &profile->sites)
		vector_push(&copy, *site);
	return copy;
}

static void init_both(struct sums *sums, const struct profile *profile,
		      const struct suppressions *suppressions, site_list sites)
{
	init_one(sums, profile, suppressions, sites);
	if (profile->overlooked) {
		sums->overlooked = xcalloc(1, sizeof(*sums));
		init_one(sums->overlooked, profile->overlooked, suppressions,
			 copy_sites(profile->overlooked));
	}
}

void sums_init(struct sums *sums, const struct profile *profile,
	       const struct suppressions *suppressions)
{
	init_both(sums, profile, suppressions, copy_sites(profile));
}

void sums_init_final(struct sums *sums, struct profile *profile,
		     const struct suppressions *suppressions)
{
	site_list sites = profile->sites;

	profile->sites = (site_list){ 0 };
	init_both(sums, profile, suppressions, sites);
}

static void deinit_one(struct sums *sums)
{
	vector_deinit(&sums->sites);
	vector_deinit(&sums->variances);
	ownership_deinit(&sums->ownership);
	for (enum quantity measure = 0; measure < MEASURE_COUNT; measure++) {
		if (!sums->results[measure] || first_of_analyser(measure) != measure)
			continue;
		if (measures[measure]->analyser->free_result)
			measures[measure]->analyser->free_result(sums->results[measure]);
		free(sums->results[measure]);
	}
}

void sums_deinit(struct sums *sums)
{
	if (sums->overlooked)
		deinit_one(sums->overlooked);
	free(sums->overlooked);
	deinit_one(sums);
}
