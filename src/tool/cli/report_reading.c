/* SPDX-License-Identifier: MIT */
#include "tool/cli/report_reading.h"

#include "tool/show/formats/escape.h"
#include "tool/show/formats/json.h"
#include "tool/show/formats/stretch_rows.h"
#include "tool/show/page/page.h"

enum {
	WORST_SHOWN = 3
};

void report_reading_init(struct report_reading *reading, struct analysis *analysis,
			 const char *path)
{
	*reading =
		(struct report_reading){ .trace = { .path = path, .stacks = &analysis->stacks } };
	reading->second_trace = reading->trace;
	profile_init(&reading->profile, &reading->trace, &analysis->selection);
}

void report_reading_deinit(struct report_reading *reading)
{
	vector_for_each(worst, &reading->each.worst) {
		sums_deinit(&worst->sums);
		profile_deinit(&worst->profile);
		free(worst->fields);
		free(worst->json_fields);
	}
	vector_deinit(&reading->each.worst);
	vector_deinit(&reading->each.ranking.stretches);
	stretch_rows_deinit(&reading->each);
	sums_deinit(&reading->descriptor_sums);
	profile_deinit(&reading->descriptor_profile);
	if (reading->stretches)
		stretch_profile_deinit(reading->stretches);
	free(reading->stretches);
	sums_deinit(&reading->sums);
	profile_deinit(&reading->profile);
	trace_info_deinit(&reading->trace);
	trace_info_deinit(&reading->second_trace);
}

static bool add_event(void *data, const struct event *event)
{
	struct report_reading *reading = data;

	if (reading->page && event->kind == EVENT_TRACEPOINT)
		page_add_tracepoint(reading->page, &reading->profile, event);
	else
		profile_add(&reading->profile, event);
	if (reading->stretches)
		profile_add(&reading->stretches->profile, event);
	reading->has_descriptors =
		reading->trace.has_descriptors && !profile_counts_resources(&reading->profile);
	if (reading->has_descriptors && (event->is_resource || event->kind == EVENT_TRACEPOINT))
		profile_add(&reading->descriptor_profile, event);
	return true;
}

static bool takes_calls(void *data)
{
	const struct report_reading *reading = data;

	return !reading->stretches && profile_takes_calls(&reading->profile);
}

static bool takes_calls_of(void *data, uint32_t stack)
{
	return profile_takes_calls_of(&((struct report_reading *) data)->profile, stack);
}

static void add_calls(void *data, const struct plain_call *calls, size_t count)
{
	heap_add_calls(&((struct report_reading *) data)->profile, calls, count);
}

static void read_for_page(const struct report *report, struct trace_info *trace,
			  const struct page_listener *page)
{
	const struct call_listener calls = { page->takes_calls, page->takes_calls_of,
					     page->add_calls };

	analysis_read(report->reader_data, trace,
		      (struct event_listener){
			      .event = page->add_event, .data = page->data, .calls = &calls },
		      destination_is_file(&report->destination));
}

void report_reading_serve_page(struct report_reading *reading, const struct report *report)
{
	reading->page = report;
	page_set_reader(report, read_for_page);
}

static void keep_fields(struct worst_stretch *worst, const struct event *event)
{
	size_t length;
	FILE *out = memory_stream(&worst->fields, &length);
	struct json json;

	text_write_fields(out, event, FIELDS_OF_PAYLOAD);
	fclose(out);
	json = (struct json){ .out = memory_stream(&worst->json_fields, &length) };
	json_open(&json, NULL, '{');
	json_fields(&json, event, FIELDS_OF_PAYLOAD);
	json_close(&json, '}');
	fclose(json.out);
}

static bool add_event_to_worst(void *data, const struct event *event)
{
	struct stretch_report *each = data;

	vector_for_each(worst, &each->worst) {
		profile_add(&worst->profile, event);
		if (!worst->fields &&
		    worst->profile.selector.stretches.count == worst->measured->stretch->number)
			keep_fields(worst, event);
	}
	return true;
}

/* A duration has no stacks, so it shows those of what took the time, as far as that was recorded.
 */
static enum quantity explain_duration(const struct sums *sums)
{
	static const enum quantity others[] = { MEASURE_VIOLATIONS, MEASURE_FAULTS, MEASURE_TIME,
						MEASURE_LOCK_WAIT, MEASURE_ALLOCATIONS };
	const int64_t *totals = sums->totals;

	if (totals[MEASURE_CPU] || totals[MEASURE_WAIT])
		return totals[MEASURE_WAIT] > totals[MEASURE_CPU] ? MEASURE_WAIT : MEASURE_CPU;
	for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
		if (totals[others[i]])
			return others[i];
	}
	return MEASURE_EVENTS;
}

/* Keeping every stretch's stacks would take too much memory, so the worst are read again. */
static void read_worst(struct report_reading *reading, const struct analysis *analysis,
		       const struct report *report)
{
	struct stretch_report *each = &reading->each;

	for (size_t i = 0; i < each->ranking.stretches.count && i < (report->top ?: WORST_SHOWN);
	     i++) {
		struct worst_stretch worst = { .measured = &each->ranking.stretches.items[i] };

		profile_init_part(&worst.profile, &reading->second_trace, &analysis->selection);
		worst.profile.selector.stretches.only_number = worst.measured->stretch->number;
		vector_push(&each->worst, worst);
	}
	if (each->worst.count)
		analysis_read(analysis, &reading->second_trace,
			      (struct event_listener){ .event = add_event_to_worst, .data = each },
			      true);
	vector_for_each(worst, &each->worst) {
		sums_init(&worst->sums, &worst->profile, report->suppressions);
		worst->has_split = split_duration(
			&worst->profile, worst->measured->columns[COLUMN_DURATION], &worst->split);
		worst->measure = report->measure == MEASURE_DURATION
					 ? explain_duration(&worst->sums)
					 : report->measure;
	}
}

void report_read(struct report_reading *reading, const struct analysis *analysis,
		 const struct report *report, bool may_show_progress)
{
	static const struct call_listener calls = { takes_calls, takes_calls_of, add_calls };

	reading->profile.grouping = report->grouping;
	reading->of_descriptors = analysis->selection;
	reading->of_descriptors.wants_descriptors = true;
	profile_init_part(&reading->descriptor_profile, &reading->trace, &reading->of_descriptors);
	if (report->each) {
		reading->stretches = xcalloc(1, sizeof(*reading->stretches));
		stretch_profile_init(reading->stretches, &reading->trace, &analysis->selection,
				     report->measure, report->suppressions);
	}
	analysis_read(
		analysis, &reading->trace,
		(struct event_listener){ .event = add_event, .data = reading, .calls = &calls },
		may_show_progress);
	sums_init_final(&reading->sums, &reading->profile, report->suppressions);
	sums_init_final(&reading->descriptor_sums, &reading->descriptor_profile,
			report->suppressions);
}

static void rank(struct report_reading *reading, enum quantity measure)
{
	reading->stretches->measure = measure;
	reading->each.ranking = rank_stretches(reading->stretches);
	reading->sums.totals[MEASURE_DURATION] = reading->each.ranking.total_duration;
}

void report_read_stretches(struct report_reading *reading, struct report_reading *base,
			   const struct analysis *analysis, const struct report *report)
{
	rank(reading, report->measure);
	if (base)
		rank(base, report->measure);
	reading->each.misses_peaks =
		reading->stretches->misses_peaks || (base && base->stretches->misses_peaks);
	stretch_rows_make(report, &reading->each, base ? &base->each.ranking : NULL);
	/* The page finds the worst stretches' stacks in its own second reading. */
	if (!reading->page)
		read_worst(reading, analysis, report);
}
