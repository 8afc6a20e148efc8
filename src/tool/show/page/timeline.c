/* SPDX-License-Identifier: MIT */
#include "tool/show/page/timeline.h"

#include "tool/show/formats/escape.h"

enum {
	HEAPS_SHOWN = 6,
	MOST_NAMES = 24, /* phases have a digit for each pair */
	MOST_MARKS = 4000,
	SAMPLE_SIZE = 200, /* of a tracepoint that has too many for that */
};

void timeline_deinit(struct timeline *timeline)
{
	vector_for_each(series, &timeline->series) {
		vector_for_each(mark, &series->marks)
			free(mark->fields);
		vector_deinit(&series->marks);
	}
	vector_deinit(&timeline->series);
}

static struct marker_series *find_series(struct timeline *timeline, uint32_t name)
{
	vector_for_each(series, &timeline->series) {
		if (series->name == name)
			return series;
	}
	if (timeline->series.count == MOST_NAMES)
		return NULL;
	vector_push(&timeline->series, (struct marker_series){ .name = name, .stride = 1 });
	return &timeline->series.items[timeline->series.count - 1];
}

static void keep_every_other(struct marker_series *series)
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

void timeline_note_event(void *data, const struct event *event)
{
	struct timeline *timeline = data;
	struct marker_series *series =
		event->kind == EVENT_TRACEPOINT ? find_series(timeline, event->name) : NULL;
	struct marker mark = { event->time, event->thread, NULL };
	size_t length;
	FILE *out;

	timeline->count += event->kind == EVENT_TRACEPOINT;
	if (!series || series->count++ % series->stride)
		return;
	out = memory_stream(&mark.fields, &length);
	text_write_fields(out, event, FIELDS_OF_PAYLOAD);
	fclose(out);
	vector_push(&series->marks, mark);
	if (series->marks.count > MOST_MARKS)
		keep_every_other(series);
}

static int compare_series(const void *left, const void *right)
{
	const struct marker_series *a = left, *b = right;

	if (a->count != b->count)
		return a->count < b->count ? -1 : 1;
	return (a->marks.items->time > b->marks.items->time) -
	       (a->marks.items->time < b->marks.items->time);
}

static void thin_out(struct timeline *timeline)
{
	size_t count = 0;

	if (timeline->series.count)
		qsort(timeline->series.items, timeline->series.count, sizeof(struct marker_series),
		      compare_series);
	vector_for_each(series, &timeline->series) {
		count += series->count;
		while (count > MOST_MARKS && series->marks.count > SAMPLE_SIZE)
			keep_every_other(series);
	}
}

/* Three numbers for each mark: time, thread and fields. */
static void write_status(const struct timeline *timeline, struct page_data *page, size_t text_limit)
{
	const struct trace_info *trace = page->report->trace;
	struct json *json = &page->json;
	uint64_t shown = 0;

	json_open(json, "tracepoints", '[');
	vector_for_each(series, &timeline->series) {
		json_open(json, NULL, '{');
		json_number(json, "name",
			    page_text(page, string_pool_text(&trace->stacks->strings, series->name),
				      LONGEST_LABEL));
		json_number(json, "count", series->count);
		json_open(json, "marks", '[');
		vector_for_each(mark, &series->marks) {
			json_number(json, NULL, mark->time - trace->first_time);
			json_number(json, NULL, mark->thread->number - 1);
			json_number(json, NULL,
				    page_text(page,
					      page->text_bytes < text_limit ? mark->fields : "...",
					      LONGEST_LABEL));
		}
		json_close(json, ']');
		json_close(json, '}');
		shown += series->marks.count;
	}
	json_close(json, ']');
	json_number(json, "marksLeftOut", timeline->count - shown);
}

/* When the process was last heard of, and whether that is known to be its end. */
static void write_end(struct json *json, const struct profile *profile,
		      const struct process *process)
{
	const struct trace_info *trace = profile->trace;
	bool has_ended = process->ended_in_exec || trace->health.is_finished;
	int64_t last = trace->first_time;

	for (size_t number = 1; number < profile->activities.count; number++) {
		const struct thread_activity *activity = &profile->activities.items[number];

		if (trace->processes.threads.items[number - 1]->process != process)
			continue;
		has_ended |= activity->has_ended_process;
		last = activity->last_time > last ? activity->last_time : last;
	}
	json_number(json, "lastSeen", last - trace->first_time);
	json_boolean(json, "hasEnded", has_ended);
}

/* Three numbers for each point: time, highest size and last size. */
static void write_heaps(struct page_data *page)
{
	const struct sums *sums = page->report->sums;
	struct json *json = &page->json;
	size_t count = 0;

	json_open(json, "heaps", '[');
	vector_for_each(item, &heap_result(sums)->heaps) {
		const struct ledger *ledger = &item->heap->ledger;

		if (!ledger->peak || ++count > HEAPS_SHOWN)
			continue;
		json_open(json, NULL, '{');
		json_number(json, "name",
			    page_take_label(page, report_heap_name(page->report, item->heap)));
		json_number(json, "pid", item->heap->process->key.pid);
		json_number(json, "peak", ledger->peak);
		write_end(json, sums->profile, item->heap->process);
		json_open(json, "points", '[');
		vector_for_each(point, &ledger->points) {
			json_number(json, NULL, point->time - sums->trace->first_time);
			json_number(json, NULL, point->highest);
			json_number(json, NULL, point->last);
		}
		json_close(json, ']');
		json_close(json, '}');
	}
	json_close(json, ']');
	json_number(json, "heapsLeftOut", count > HEAPS_SHOWN ? count - HEAPS_SHOWN : 0);
}

/* The part of the trace that the report's own options select, from its first event. */
static struct period shown_period(const struct report *report)
{
	const struct selector *selector = &report->sums->profile->selector;
	int64_t first = report->trace->first_time, last = report->trace->last_time;
	int64_t begin = selector->begin > first ? selector->begin : first;
	int64_t end = selector->end < last ? selector->end : last;

	return (struct period){ begin - first, (end > begin ? end : begin) - first };
}

void timeline_write(struct timeline *timeline, struct page_data *page, size_t text_budget)
{
	json_number(&page->json, "begin", shown_period(page->report).begin);
	json_number(&page->json, "end", shown_period(page->report).end);
	write_heaps(page);
	thin_out(timeline);
	write_status(timeline, page, page->text_bytes + text_budget);
}

/* 1, 2 or 5 times a power of ten. */
static int64_t round_step(int64_t least)
{
	int64_t step = 1;

	for (int i = 0; step < least; i++)
		step = i % 3 == 1 ? step / 2 * 5 : step * 2;
	return step;
}

static int compare_times(const void *left, const void *right)
{
	const int64_t *a = left, *b = right;

	return (*a > *b) - (*a < *b);
}

void timeline_add_edges(const struct timeline *timeline, const struct report *report, size_t steps,
			size_t marks, time_list *edges)
{
	struct period period = shown_period(report);
	size_t count = 1;

	vector_push(edges, period.begin);
	vector_push(edges, period.end);
	if (steps > 1) {
		int64_t step = round_step((period.end - period.begin) / (int64_t) steps);

		for (int64_t i = period.begin / step + 1; i <= period.end / step; i++)
			vector_push(edges, i * step);
	}
	vector_for_each(series, &timeline->series) {
		if (series->stride > 1 || series->count > marks)
			break;
		marks -= series->count;
		vector_for_each(mark, &series->marks)
			vector_push(edges, mark->time - report->trace->first_time);
	}
	qsort(edges->items, edges->count, sizeof(*edges->items), compare_times);
	vector_for_each(edge, edges) {
		if (*edge != edges->items[count - 1])
			edges->items[count++] = *edge;
	}
	edges->count = count;
}
