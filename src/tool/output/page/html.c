/*
 * One page that works offline. Its parts are beside this file, and are embedded here. At their
 * limits the call tree takes 5.4 MB, the texts 3.2 MB and the rest about 1 MB.
 */
#include <inttypes.h>
#include <string.h>

#include "tool/output/escape.h"
#include "tool/output/page/html_data.h"

#define EMBED(name, files) \
	__asm__(".pushsection .rodata\n" #name ":\n" files ".byte 0\n.popsection\n"); \
	extern const char(name)[] __attribute__((visibility("hidden")))
#define FILE_OF_PAGE(file) ".incbin \"" PAGE_FOLDER "/" file "\"\n"

EMBED(page_body, FILE_OF_PAGE("page.html"));
EMBED(page_style, FILE_OF_PAGE("page.css"));
EMBED(page_script, FILE_OF_PAGE("common.js") FILE_OF_PAGE("flame.js") FILE_OF_PAGE("timeline.js")
			   FILE_OF_PAGE("sites.js") FILE_OF_PAGE("main.js"));

enum {
	POINTS_PER_HEAP = 1000,
	HEAPS_SHOWN = 6,
	MARKS_PER_NAME = 200,
	MARK_NAMES = 24,
	WARNINGS_SHOWN = 30,
	LONGEST_FIELDS = 120,
	LONGEST_MESSAGE = 600,
	TREE_TEXT_BYTES = 1600000,
	SITE_TEXT_BYTES = 1000000,
	MARK_TEXT_BYTES = 500000,
};

struct mark {
	int64_t time;
	const struct thread *thread;
	char *fields;
};

/* An even sample of one tracepoint's events, so that a frequent one cannot crowd out a rare one. */
struct mark_series {
	uint32_t name;
	uint64_t count, stride;
	VECTOR(struct mark) marks;
};

struct marks {
	VECTOR(struct mark_series) series;
	uint64_t count;
};

static struct mark_series *find_series(struct marks *marks, uint32_t name)
{
	vector_for_each(series, &marks->series) {
		if (series->name == name)
			return series;
	}
	if (marks->series.count == MARK_NAMES)
		return NULL;
	vector_push(&marks->series, (struct mark_series){ .name = name, .stride = 1 });
	return &marks->series.items[marks->series.count - 1];
}

static void keep_every_other(struct mark_series *series)
{
	for (size_t i = 0; i < series->marks.count; i++) {
		if (i % 2)
			free(series->marks.items[i].fields);
		else
			series->marks.items[i / 2] = series->marks.items[i];
	}
	series->marks.count = (series->marks.count + 1) / 2;
	series->stride *= 2;
}

static void note_tracepoint(void *data, const struct event *event)
{
	struct marks *marks = data;
	struct mark_series *series =
		event->kind == EVENT_TRACEPOINT ? find_series(marks, event->name) : NULL;
	struct mark mark = { event->time, event->thread, NULL };
	size_t length;
	FILE *out;

	marks->count += event->kind == EVENT_TRACEPOINT;
	if (!series || series->count++ % series->stride)
		return;
	out = memory_stream(&mark.fields, &length);
	text_write_fields(out, event);
	fclose(out);
	vector_push(&series->marks, mark);
	if (series->marks.count > MARKS_PER_NAME)
		keep_every_other(series);
}

static void write_text(struct html_data *data, const char *key, const char *text, size_t longest)
{
	json_number(&data->json, key, html_data_text(data, text, longest));
}

/* Three numbers for each mark: time, thread and fields. Frees them. */
static void write_marks(struct html_data *data, struct marks *marks)
{
	const struct recording *recording = data->report->recording;
	size_t text_limit = data->text_bytes + MARK_TEXT_BYTES;
	struct json *json = &data->json;
	uint64_t shown = 0;

	json_open(json, "tracepoints", '[');
	vector_for_each(series, &marks->series) {
		json_open(json, NULL, '{');
		write_text(data, "name",
			   string_pool_text(&recording->stacks->strings, series->name),
			   LONGEST_FIELDS);
		json_number(json, "count", series->count);
		json_open(json, "marks", '[');
		vector_for_each(mark, &series->marks) {
			const char *name = mark->thread->name;
			char *thread = xformat("%" PRId64 "%s%s%s", mark->thread->tid,
					       name ? " (" : "", name ?: "", name ? ")" : "");

			json_number(json, NULL, mark->time - recording->first_time);
			write_text(data, NULL, thread, LONGEST_FIELDS);
			free(thread);
			write_text(data, NULL, data->text_bytes < text_limit ? mark->fields : "...",
				   LONGEST_FIELDS);
			free(mark->fields);
		}
		json_close(json, ']');
		json_close(json, '}');
		shown += series->marks.count;
		vector_deinit(&series->marks);
	}
	json_close(json, ']');
	json_number(json, "marksLeftOut", marks->count - shown);
	vector_deinit(&marks->series);
	free(marks);
}

/* When the process was last heard of, and whether that is known to be its end. */
static void write_end(struct json *json, const struct profile *profile,
		      const struct process *process)
{
	const struct recording *recording = profile->recording;
	bool has_ended = process->ended_in_exec || recording->health.is_finished;
	int64_t last = recording->first_time;

	for (size_t number = 1; number < profile->activities.count; number++) {
		const struct thread_activity *activity = &profile->activities.items[number];

		if (recording->processes.threads.items[number - 1]->process != process)
			continue;
		has_ended |= activity->has_ended_process;
		last = activity->last_time > last ? activity->last_time : last;
	}
	json_number(json, "lastSeen", last - recording->first_time);
	json_boolean(json, "hasEnded", has_ended);
}

/* Three numbers for each point: time, highest size and last size. */
static void write_heaps(struct html_data *data)
{
	const struct sums *sums = data->report->sums;
	struct json *json = &data->json;
	size_t count = 0;

	json_open(json, "heaps", '[');
	vector_for_each(item, &sums->heaps) {
		const struct ledger *ledger = &item->heap->ledger;
		char *name;

		if (!ledger->peak || ++count > HEAPS_SHOWN)
			continue;
		name = report_heap_name(data->report, item->heap);
		json_open(json, NULL, '{');
		write_text(data, "name", name, LONGEST_FIELDS);
		json_number(json, "peak", ledger->peak);
		write_end(json, sums->profile, item->heap->process);
		json_open(json, "points", '[');
		vector_for_each(point, &ledger->points) {
			json_number(json, NULL, point->time - sums->recording->first_time);
			json_number(json, NULL, point->highest);
			json_number(json, NULL, point->last);
		}
		json_close(json, ']');
		json_close(json, '}');
		free(name);
	}
	json_close(json, ']');
	json_number(json, "heapsLeftOut", count > HEAPS_SHOWN ? count - HEAPS_SHOWN : 0);
}

static void write_measures(struct html_data *data)
{
	const struct report *report = data->report;
	struct json *json = &data->json;

	for (enum quantity i = 0; i < MEASURE_COUNT; i++) {
		if (i == report->measure || profile_can_measure(report->sums->profile, i))
			vector_push(&data->measures, i);
	}
	json_open(json, "measures", '[');
	vector_for_each(measure, &data->measures) {
		json_open(json, NULL, '{');
		json_text(json, "name", measures[*measure].name);
		json_text(json, "title", measures[*measure].title);
		json_text(json, "unit", unit_name(measures[*measure].unit));
		json_number(json, "total", report->sums->totals[*measure]);
		json_number(json, "base", report->base ? report->base->totals[*measure] : 0);
		json_close(json, '}');
	}
	json_close(json, ']');
}

/* What the first process became, since it may be a shell or env that goes on to exec. */
static const char *program_of(const struct recording *recording)
{
	const struct process *program = NULL;

	vector_for_each(process, &recording->processes.processes) {
		if (!program || (program->ended_in_exec && (*process)->key.pid == program->key.pid))
			program = *process;
	}
	return program && program->name ? program->name : "";
}

static void write_data(struct report *report, FILE *out)
{
	const struct recording *recording = report->recording;
	struct html_data data = { .report = report, .json = { .out = out, .is_in_html = true } };
	struct json *json = &data.json;
	const caveat_list *caveats;

	json_open(json, NULL, '{');
	write_text(&data, "path", recording->path, LONGEST_MESSAGE);
	write_text(&data, "basePath", report->base ? report->base->recording->path : "",
		   LONGEST_MESSAGE);
	json_number(json, "duration", recording->last_time - recording->first_time);
	json_text(json, "measure", measures[report->measure].name);
	write_text(&data, "program", program_of(recording), LONGEST_FIELDS);
	write_text(&data, "selection", report->selecting_options, LONGEST_MESSAGE);
	write_measures(&data);
	html_write_tree(&data, TREE_TEXT_BYTES);
	html_write_sites(&data, SITE_TEXT_BYTES);
	write_heaps(&data);
	write_marks(&data, report->format_data);
	caveats = report_caveats(report);
	json_open(json, "warnings", '[');
	if (!caveats_are_sure(caveats))
		write_text(&data, NULL, UNSURE_ANSWER, LONGEST_MESSAGE);
	for (size_t i = 0; i < caveats->count && i < WARNINGS_SHOWN; i++)
		write_text(&data, NULL, caveats->items[i].message, LONGEST_MESSAGE);
	json_close(json, ']');
	json_number(json, "warningsLeftOut",
		    caveats->count > WARNINGS_SHOWN ? caveats->count - WARNINGS_SHOWN : 0);
	json_open(json, "texts", '[');
	for (uint32_t i = 0; i <= data.texts.strings.count; i++)
		json_text(json, NULL, string_pool_text(&data.texts, i));
	json_close(json, ']');
	json_close(json, '}');
	vector_deinit(&data.measures);
	string_pool_deinit(&data.texts);
}

static struct profile_observer begin(struct report *report)
{
	report->format_data = xcalloc(1, sizeof(struct marks));
	return (struct profile_observer){ .event = note_tracepoint,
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
}

const struct report_format html_format = {
	.name = "html",
	.file_pattern = "*.htm?(l)",
	.can_compare = true,
	.begin = begin,
	.write = write_page,
};
