/* SPDX-License-Identifier: MIT */
/* Describes the measures to the script, which knows them only by what is written here. */
#include "tool/show/page/page_data.h"

enum {
	WARNINGS_SHOWN = 30
};

/* What was live at the end of a chosen time shows where memory grew, so every heap offers it. */
static enum quantity stand_in_for(const struct sums *sums, enum quantity measure)
{
	return measure == MEASURE_LIVE && !profile_can_measure(sums->profile, measure)
		       ? MEASURE_PEAK
		       : measure;
}

static bool is_recorded(const struct sums *sums, enum quantity measure)
{
	return profile_can_measure(sums->profile, stand_in_for(sums, measure));
}

static void write_warning(struct page_data *page, const char *text)
{
	json_number(&page->json, NULL, page_text(page, text, LONGEST_MESSAGE));
}

static void write_warnings(struct page_data *page, enum quantity measure)
{
	struct report report = *page->report;
	const caveat_list *caveats;

	report.measure = stand_in_for(report.sums, measure);
	report.caveats = (caveat_list){ 0 };
	caveats = report_caveats(&report);
	json_boolean(&page->json, "isSure", caveats_are_sure(caveats));
	json_open(&page->json, "warnings", '[');
	if (!caveats_are_sure(caveats))
		write_warning(page, UNSURE_ANSWER);
	for (size_t i = 0; i < caveats->count && i < WARNINGS_SHOWN; i++)
		write_warning(page, caveats->items[i].message);
	if (caveats->count > WARNINGS_SHOWN)
		write_warning(page, "There are more warnings, which --format json lists.");
	json_close(&page->json, ']');
	caveats_deinit(&report.caveats);
}

/*
 * The method of narrowing.js that gets a selection's amounts from the slices. The traits decide it,
 * except for the three measures that need the changes in what is held, or the long waits.
 */
static const char *narrowing_of(enum quantity measure)
{
	if (measure == MEASURE_LIVE)
		return "live";
	if (measure == MEASURE_WAIT)
		return "waits";
	if (measure == MEASURE_EVENTS)
		return "events";
	if (measure_is(measure, IS_PEAK))
		return "peak";
	if (measure_is(measure, IS_RATE))
		return "rate";
	return measure_is(measure, IS_STATE) ? "state" : "sum";
}

/* A total's error is that of its rows, and an allowance for the stacks that got no sample. */
static void write_allowance(struct json *json, const struct sums *sums, enum quantity measure)
{
	double variance = variance_of_total(sums, measure);

	vector_for_each(site, &sums->sites)
		variance -= sums_variance(sums, site, measure);
	json_number(json, "unseenError", page_error(variance));
}

static void write_groupings(struct json *json, const struct report *report, enum quantity measure)
{
	json_open(json, "groupings", '[');
	for (enum grouping grouping = GROUP_NONE + 1; grouping < GROUPING_COUNT; grouping++) {
		if (grouping_suits(grouping, measure) &&
		    (grouping != GROUP_FIELD || report->grouping == GROUP_FIELD))
			json_text(json, NULL, grouping_names[grouping]);
	}
	json_close(json, ']');
}

static void write_measure(struct page_data *page, enum quantity measure)
{
	const struct report *report = page->report;
	const struct measure *spelling = report_measure(report, measure),
			     *about = measures[measure];
	struct json *json = &page->json;

	json_open(json, NULL, '{');
	json_text(json, "name", about->name);
	json_text(json, "title", spelling->title);
	json_text(json, "unit", unit_name(spelling->unit));
	json_text(json, "noun", spelling->noun);
	json_number(json, "quantity", measure);
	json_number(json, "counted", count_of(measure));
	json_number(json, "rank", about->default_rank);
	json_text(json, "narrowing", narrowing_of(measure));
	json_number(json, "ledger", ledger_kind_of(measure));
	json_boolean(json, "isRecorded",
		     is_recorded(report->sums, measure) &&
			     (!report->base || is_recorded(report->base, measure)));
	json_boolean(json, "isRate", measure_is(measure, IS_RATE));
	json_text(json, "labelTitle", about->label_key ?: "heap");
	json_text(json, "labelKey", measure_is(measure, IS_LABELLED_BY_EVENT) ? "event" : "label");
	json_boolean(json, "hasHolders", about->related && !about->related->verb);
	if (is_estimate(report->sums, measure))
		write_allowance(json, report->sums, measure);
	write_groupings(json, report, measure);
	write_warnings(page, measure);
	json_close(json, '}');
}

void page_write_measures(struct page_data *page)
{
	const struct report *report = page->report;

	json_open(&page->json, "measures", '[');
	for (enum quantity measure = 0; measure < MEASURE_COUNT; measure++) {
		/* A duration belongs to no stack. It is shown with the stretches. */
		if (measure != MEASURE_DURATION &&
		    (measure == report->measure || is_recorded(report->sums, measure)))
			write_measure(page, measure);
	}
	json_close(&page->json, ']');
}
