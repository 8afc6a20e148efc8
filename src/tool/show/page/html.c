/* SPDX-License-Identifier: MIT */
/*
 * The HTML format: one page that works offline. Its markup, style and script are files beside this
 * one, and are embedded here. The trace goes into the page as one JSON object, which data.js reads.
 */
#include "tool/show/formats/escape.h"
#include "tool/show/page/rankings.h"

#define EMBED(name, files) \
	__asm__(".pushsection .rodata\n" #name ":\n" files ".byte 0\n.popsection\n"); \
	extern const char(name)[] __attribute__((visibility("hidden")))
#define PART(file) ".incbin \"" PAGE_DIRECTORY "/" file "\"\n"

EMBED(page_body, PART("page.html"));
EMBED(page_style, PART("page.css"));
/* clang-format off */
EMBED(page_script,
      PART("script/common.js") PART("script/data.js") PART("script/state.js")
      PART("script/holdings.js") PART("script/narrowing.js") PART("script/stacks.js")
      PART("script/groups.js") PART("script/table.js") PART("script/sites.js")
      PART("script/calls.js") PART("script/flame.js") PART("script/stretches.js")
      PART("script/curves.js") PART("script/marks.js") PART("script/timeline.js")
      PART("script/controls.js") PART("script/measures.js") PART("script/main.js"));
/* clang-format on */

enum {
	POINTS_PER_HEAP = 1000,
	MOST_THREADS = 20000,
	FRAME_TEXT_BYTES = 2000000,
	MARK_TEXT_BYTES = 400000,
	STACK_BYTES = 2400000,
	/* For texts, stacks, threads and slices. The rest of the page takes less than 1.6 MB. */
	DATA_BYTES = 8400000,
};

/* The slices are made at the first of these resolutions for which the page has room. */
static const struct resolution {
	size_t steps, marks;
	enum edge_priority stretches; /* the lowest priority of a stretch that gets its edges */
	bool has_phases, has_histograms;
} resolutions[] = {
	{ 400, 8800, EDGE_OPTIONAL, true, true },
	{ 40, 40, EDGE_IMPORTANT, true, false },
	{ 10, 0, EDGE_ESSENTIAL, false, false },
	{ 1, 0, EDGE_ESSENTIAL, false, false },
};

/* The report's format_data. */
struct html_state {
	page_reader *read;
	struct timeline timeline;
	struct rankings rankings;
};

static void write_text(struct page_data *page, const char *key, const char *text)
{
	json_number(&page->json, key, page_text(page, text, LONGEST_MESSAGE));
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
 * Each thread is seven numbers: its tid and name, and its process's number, pid, name, end time and
 * whether it ended in an exec. Ids differ between runs, so a comparison leaves them out of names.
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

static bool try_slicing(struct page_data *page, const struct sums *sums,
			const struct resolution *resolution, size_t *room)
{
	const struct report *report = page->report;
	struct html_state *state = report->format_data;
	struct slicing slicing = { .has_histograms = resolution->has_histograms,
				   .read = state->read,
				   .watch = rankings_watch,
				   .watcher = &state->rankings };
	struct slices slices;
	bool fits;

	/* The times of two traces have nothing in common, so a comparison has no edges. */
	if (!report->base) {
		timeline_propose_edges(&state->timeline, report, resolution->steps,
				       resolution->marks, &slicing.edges);
		rankings_propose_edges(&state->rankings, report, resolution->stretches,
				       &slicing.edges);
	}
	vector_for_each(tracepoint, &state->timeline.tracepoints) {
		if (resolution->has_phases && !report->base && !sums->trace->lacks_tid &&
		    !sums->profile->selector.selection->opening_event)
			vector_push(&slicing.tracepoints, tracepoint->name);
	}
	fits = slices_read(&slices, report, sums, &slicing) &&
	       page_write_slices(page, &slices, room);
	slices_deinit(&slices);
	vector_deinit(&slicing.tracepoints);
	return fits;
}

static void write_slices(struct page_data *page, const struct sums *sums, size_t room)
{
	for (size_t i = 0;
	     i < ARRAY_SIZE(resolutions) && sums->trace->processes.threads.count <= MOST_THREADS;
	     i++) {
		if (try_slicing(page, sums, &resolutions[i], &room))
			return;
	}
	json_text(&page->json, NULL, NULL);
}

/* The last name of the first process, which may begin as a shell or env and then exec. */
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
	json_boolean(json, "isOfStretches",
		     report->sums->profile->selector.selection->opening_event);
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
	struct html_state *state = report->format_data;
	struct json *json = &page.json;
	size_t room = STACK_BYTES;

	report_name_callers(report, BY_LINE, &page.named);
	/* In a comparison too, a frame keeps its file and its module. */
	page.named.grain = BY_LINE;
	json_open(json, NULL, '{');
	write_header(&page);
	page_write_stacks(&page, FRAME_TEXT_BYTES, &room);
	page_write_measures(&page);
	page_write_series(&page);
	timeline_write(&state->timeline, &page, MARK_TEXT_BYTES);
	rankings_init(&state->rankings, report, &state->timeline);
	room += DATA_BYTES - STACK_BYTES;
	write_all_threads(&page, &room);
	room = (room - page.text_bytes) / (report->base ? 2 : 1);
	json_open(json, "slices", '[');
	write_slices(&page, report->sums, room);
	if (report->base)
		write_slices(&page, report->base, room);
	json_close(json, ']');
	rankings_write(&state->rankings, &page);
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
	report->format_data = xcalloc(1, sizeof(struct html_state));
	return (struct profile_observer){ .heap_points = POINTS_PER_HEAP };
}

void page_set_reader(const struct report *report, page_reader *read)
{
	((struct html_state *) report->format_data)->read = read;
}

void page_add_tracepoint(const struct report *report, struct profile *profile,
			 const struct event *event)
{
	timeline_add(&((struct html_state *) report->format_data)->timeline, profile, event);
}

static void write_page(struct report *report, FILE *out)
{
	struct html_state *state = report->format_data;

	fprintf(out,
		"<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
		"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
		"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
		"<title>lttng-callstack report</title>\n<style>\n%s</style>\n%s"
		"<script id=\"data\" type=\"application/json\">",
		page_style, page_body);
	write_data(report, out);
	fprintf(out, "</script>\n<script>\n%s</script>\n</html>\n", page_script);
	rankings_deinit(&state->rankings);
	timeline_deinit(&state->timeline);
	free(state);
}

const struct report_format html_format = {
	.name = "html",
	.file_pattern = "*.htm?(l)",
	.can_compare = true,
	.begin = begin,
	.write = write_page,
};
