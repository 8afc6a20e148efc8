/* SPDX-License-Identifier: MIT */
/* One page that works offline. Its parts are beside this file, and are embedded here. */
#include "tool/analyse/heap/estimates.h"
#include "tool/show/formats/escape.h"
#include "tool/show/page/timeline.h"

#define EMBED(name, files) \
	__asm__(".pushsection .rodata\n" #name ":\n" files ".byte 0\n.popsection\n"); \
	extern const char(name)[] __attribute__((visibility("hidden")))
#define PART(file) ".incbin \"" PAGE_DIRECTORY "/" file "\"\n"

EMBED(page_body, PART("page.html"));
EMBED(page_style, PART("page.css"));
/* clang-format off */
EMBED(page_script,
      PART("script/common.js") PART("script/data.js") PART("script/state.js")
      PART("script/narrowing.js") PART("script/stacks.js") PART("script/groups.js")
      PART("script/table.js") PART("script/sites.js") PART("script/calls.js")
      PART("script/flame.js") PART("script/timeline.js") PART("script/controls.js")
      PART("script/main.js"));
/* clang-format on */

enum {
	POINTS_PER_HEAP = 1000,
	WARNINGS_SHOWN = 30,
	LONGEST_MESSAGE = 600,
	MOST_THREADS = 20000,
	FRAME_TEXT_BYTES = 2000000,
	MARK_TEXT_BYTES = 400000,
	STACK_BYTES = 2400000,
	/* For texts, stacks, threads and slices. Scripts, marks and heaps take under 0.9 MB. */
	DATA_BYTES = 9000000,
};

/* From the finest, until the page has room. */
static const struct {
	size_t steps, marks;
	bool has_phases, has_histograms;
} resolutions[] = {
	{ 400, 4000, true, true }, { 100, 400, true, true }, { 40, 40, true, false },
	{ 10, 0, false, false },   { 1, 0, false, false },
};

static void write_text(struct page_data *page, const char *key, const char *text)
{
	json_number(&page->json, key, page_text(page, text, LONGEST_MESSAGE));
}

static void write_warnings(struct page_data *page, enum quantity measure)
{
	struct report report = *page->report;
	const caveat_list *caveats;

	report.measure =
		measure == MEASURE_LIVE && !profile_can_measure(report.sums->profile, measure)
			? MEASURE_PEAK
			: measure;
	report.caveats = (caveat_list){ 0 };
	caveats = report_caveats(&report);
	json_boolean(&page->json, "isSure", caveats_are_sure(caveats));
	json_open(&page->json, "warnings", '[');
	if (!caveats_are_sure(caveats))
		write_text(page, NULL, UNSURE_ANSWER);
	for (size_t i = 0; i < caveats->count && i < WARNINGS_SHOWN; i++)
		write_text(page, NULL, caveats->items[i].message);
	if (caveats->count > WARNINGS_SHOWN)
		write_text(page, NULL, "There are more warnings, which --format json lists.");
	json_close(&page->json, ']');
	caveats_deinit(&report.caveats);
}

/* How the page gets a selection's amounts from the slices, if it can. */
static const char *narrowing_of(enum quantity measure)
{
	switch (measure) {
	case MEASURE_PEAK:
		return "heapPeak";
	case MEASURE_MAPPED:
		return "mappedPeak";
	case MEASURE_LIVE:
		return "live";
	case MEASURE_GROWTH:
	case MEASURE_WAIT: /* what counts as idle depends on the selection */
		return NULL;
	default:
		return "sum";
	}
}

static void write_measures(struct page_data *page)
{
	const struct report *report = page->report;
	struct json *json = &page->json;

	json_open(json, "measures", '[');
	for (enum quantity i = 0; i < MEASURE_COUNT; i++) {
		/* What was live at the end of a stretch shows where memory grew. */
		enum quantity like = i == MEASURE_LIVE ? MEASURE_PEAK : i;
		const struct measure *about = report_measure(report, i);

		if (i != report->measure && !profile_can_measure(report->sums->profile, like))
			continue;
		json_open(json, NULL, '{');
		json_text(json, "name", measures[i]->name);
		json_text(json, "title", about->title);
		json_text(json, "unit", unit_name(about->unit));
		json_text(json, "noun", about->noun);
		json_number(json, "quantity", i);
		json_number(json, "counted", count_of(i));
		json_text(json, "narrowing", narrowing_of(i));
		if (is_estimate(report->sums, i))
			json_number(json, "error",
				    error_of_variance(variance_of_total(report->sums, i)));
		json_open(json, "groupings", '[');
		for (enum grouping grouping = GROUP_NONE + 1; grouping < GROUPING_COUNT;
		     grouping++) {
			if (grouping_suits(grouping, i) &&
			    (grouping != GROUP_FIELD || report->grouping == GROUP_FIELD))
				json_text(json, NULL, grouping_names[grouping]);
		}
		json_close(json, ']');
		write_warnings(page, i);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void write_bins(struct page_data *page, enum grouping grouping)
{
	enum unit unit = grouping == GROUP_SIZE ? UNIT_BYTES : UNIT_NANOSECONDS;

	json_open(&page->json, grouping_names[grouping], '[');
	json_text(&page->json, NULL, "never freed");
	for (uint32_t bin = 1; bin_limit(grouping, bin - 1) < INT64_MAX; bin++) {
		char *name = xformat("up to %s",
				     amount_for_reading(bin_limit(grouping, bin), unit).text);

		json_text(&page->json, NULL, name);
		free(name);
	}
	json_close(&page->json, ']');
}

/*
 * For each: its tid and name, and its process's number, pid, name, end and whether that was an
 * exec. A comparison goes by names.
 */
static void write_threads(struct page_data *page, struct json *json, const struct trace_info *trace)
{
	bool with_host = trace->has_several_hosts, is_compared = page->report->base;
	struct column column = { 0 };

	vector_for_each(each, &trace->processes.threads) {
		const struct thread *thread = *each;
		const struct process *process = thread->process;

		if (thread->number > MOST_THREADS)
			break;
		column_add(&column, thread->tid);
		column_add(&column,
			   page_take_label(page, is_compared
							 ? xstrdup(thread_name(thread) ?: "thread")
							 : text_of_thread(thread, with_host)));
		column_add(&column, process->number);
		column_add(&column, process->key.pid);
		column_add(&column,
			   page_take_label(page, is_compared
							 ? xstrdup(process->name ?: "process")
							 : text_of_process(process, with_host)));
		column_add(&column, process->end_time ? process->end_time - trace->first_time : -1);
		column_add(&column, process->ended_in_exec);
	}
	column_write(json, NULL, &column);
}

static void write_all_threads(struct page_data *page, size_t *room)
{
	struct json_draft draft;
	struct json *json = draft_begin(&draft);

	json_open(json, NULL, '[');
	write_threads(page, json, page->report->trace);
	if (page->report->base)
		write_threads(page, json, page->report->base->trace);
	json_close(json, ']');
	draft_commit(&draft, &page->json, "threads", room);
}

static bool try_slicing(struct page_data *page, const struct sums *sums, size_t resolution,
			size_t *room)
{
	const struct report *report = page->report;
	const struct timeline *timeline = report->format_data;
	struct slicing slicing = { .has_histograms = resolutions[resolution].has_histograms };
	struct slices slices;
	bool fits;

	if (!report->base)
		timeline_add_edges(timeline, report, resolutions[resolution].steps,
				   resolutions[resolution].marks, &slicing.edges);
	vector_for_each(series, &timeline->series) {
		if (resolutions[resolution].has_phases && !report->base &&
		    !sums->trace->lacks_tid && !sums->profile->selector.selection->opening_event)
			vector_push(&slicing.tracepoints, series->name);
	}
	fits = slices_read(&slices, report, sums, &slicing) &&
	       page_write_slices(page, &slices, room);
	slices_deinit(&slices);
	vector_deinit(&slicing.edges);
	vector_deinit(&slicing.tracepoints);
	return fits;
}

static void write_slices(struct page_data *page, const struct sums *sums, size_t room)
{
	for (size_t i = 0;
	     i < ARRAY_SIZE(resolutions) && sums->trace->processes.threads.count <= MOST_THREADS;
	     i++) {
		if (try_slicing(page, sums, i, &room))
			return;
	}
	json_text(&page->json, NULL, NULL);
}

/* What the first process became, since it may be a shell or env that goes on to exec. */
static const char *program_of(const struct trace_info *trace)
{
	const struct process *program = NULL;

	vector_for_each(process, &trace->processes.processes) {
		if (!program || (program->ended_in_exec && (*process)->key.pid == program->key.pid))
			program = *process;
	}
	return program && program->name ? program->name : "";
}

static void write_header(struct page_data *page)
{
	const struct report *report = page->report;
	const struct trace_info *trace = report->trace;
	struct json *json = &page->json;
	char *options = plain_text(report->selecting_options);

	write_text(page, "program", program_of(trace));
	write_text(page, "path", trace->path);
	write_text(page, "basePath", report->base ? report->base->trace->path : "");
	json_text(json, "selection", options);
	json_boolean(json, "isSampled", trace->sample_interval);
	json_number(json, "duration", trace->last_time - trace->first_time);
	json_text(json, "measure", measures[report->measure]->name);
	json_text(json, "heapUnit", unit_name(report_measure(report, MEASURE_PEAK)->unit));
	write_text(page, "field",
		   report->grouping == GROUP_FIELD ? report_grouping_name(report) : "");
	json_open(json, "bins", '{');
	write_bins(page, GROUP_SIZE);
	write_bins(page, GROUP_LIFETIME);
	json_close(json, '}');
	free(options);
}

static void write_data(struct report *report, FILE *out)
{
	struct page_data page = { .report = report, .json = { .out = out, .is_in_html = true } };
	struct json *json = &page.json;
	size_t room = STACK_BYTES;

	report_name_callers(report, BY_LINE, &page.named);
	/* In a comparison too, a frame keeps its file and its module. */
	page.named.grain = BY_LINE;
	json_open(json, NULL, '{');
	write_header(&page);
	page_write_stacks(&page, FRAME_TEXT_BYTES, &room);
	write_measures(&page);
	timeline_write(report->format_data, &page, MARK_TEXT_BYTES);
	room += DATA_BYTES - STACK_BYTES;
	write_all_threads(&page, &room);
	room = (room - page.text_bytes) / (report->base ? 2 : 1);
	json_open(json, "slices", '[');
	write_slices(&page, report->sums, room);
	if (report->base)
		write_slices(&page, report->base, room);
	json_close(json, ']');
	json_open(json, "texts", '[');
	for (uint32_t i = 0; i <= page.texts.strings.count; i++)
		json_text(json, NULL, string_pool_text(&page.texts, i));
	json_close(json, ']');
	json_close(json, '}');
	string_pool_deinit(&page.texts);
	named_stacks_deinit(&page.named);
	vector_deinit(&page.nodes);
}

static struct profile_observer begin(struct report *report)
{
	report->format_data = xcalloc(1, sizeof(struct timeline));
	return (struct profile_observer){ .event = timeline_note_event,
					  .data = report->format_data,
					  .heap_points = POINTS_PER_HEAP };
}

static void write_page(struct report *report, FILE *out)
{
	fprintf(out,
		"<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
		"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
		"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
		"<title>lttng-callstack report</title>\n<style>\n%s</style>\n%s"
		"<script id=\"data\" type=\"application/json\">",
		page_style, page_body);
	write_data(report, out);
	fprintf(out, "</script>\n<script>\n%s</script>\n</html>\n", page_script);
	timeline_deinit(report->format_data);
	free(report->format_data);
}

const struct report_format html_format = {
	.name = "html",
	.file_pattern = "*.htm?(l)",
	.can_compare = true,
	.begin = begin,
	.write = write_page,
};
