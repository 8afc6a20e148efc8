/* SPDX-License-Identifier: MIT */
#include "tool/show/page/timeline.h"

enum {
	MOST_NAMES = 24, /* a phase has a digit for each pair of them */
	MOST_MARKS = 4000,
	SAMPLE_SIZE = 200, /* the marks of a tracepoint that has too many events for that */
	IMPORTANT_STEPS = 16,
};

void timeline_deinit(struct timeline *timeline)
{
	vector_for_each(tracepoint, &timeline->tracepoints) {
		vector_for_each(mark, &tracepoint->marks)
			free(mark->fields);
		vector_deinit(&tracepoint->marks);
	}
	vector_deinit(&timeline->tracepoints);
	vector_deinit(&timeline->log);
}

static struct tracepoint *find_tracepoint(struct timeline *timeline, uint32_t name)
{
	vector_for_each(tracepoint, &timeline->tracepoints) {
		if (tracepoint->name == name)
			return tracepoint;
	}
	if (timeline->tracepoints.count == MOST_NAMES)
		return NULL;
	vector_push(&timeline->tracepoints, (struct tracepoint){ .name = name, .stride = 1 });
	return &timeline->tracepoints.items[timeline->tracepoints.count - 1];
}

static void keep_every_other(struct tracepoint *tracepoint)
{
	for (size_t i = 0; i < tracepoint->marks.count; i++) {
		if (i % 2)
			free(tracepoint->marks.items[i].fields);
		else
			tracepoint->marks.items[i / 2] = tracepoint->marks.items[i];
	}
	tracepoint->marks.count = (tracepoint->marks.count + 1) / 2;
	tracepoint->stride *= 2;
}

static void mark_selected_event(void *data, const struct event *event)
{
	struct timeline *timeline = data;
	struct tracepoint *tracepoint = find_tracepoint(timeline, event->name);

	timeline->count++;
	if (!tracepoint || tracepoint->count++ % tracepoint->stride)
		return;
	vector_push(&tracepoint->marks,
		    (struct mark){ timeline->log.count - 1, 0, text_of_fields(event) });
	if (tracepoint->marks.count > MOST_MARKS)
		keep_every_other(tracepoint);
}

void timeline_add(struct timeline *timeline, struct profile *profile, const struct event *event)
{
	vector_push(&timeline->log,
		    (struct logged_event){ event->time, event->thread->number, event->name });
	/* The observer is set only for this event: see page.h. */
	profile->observer.event = mark_selected_event;
	profile->observer.data = timeline;
	profile_add(profile, event);
	profile->observer.event = NULL;
}

static int compare_tracepoints(const void *left, const void *right)
{
	const struct tracepoint *a = left, *b = right;

	if (a->count != b->count)
		return a->count < b->count ? -1 : 1;
	return (a->marks.items->logged > b->marks.items->logged) -
	       (a->marks.items->logged < b->marks.items->logged);
}

static void thin_out(struct timeline *timeline)
{
	size_t count = 0;

	if (timeline->tracepoints.count)
		qsort(timeline->tracepoints.items, timeline->tracepoints.count,
		      sizeof(struct tracepoint), compare_tracepoints);
	vector_for_each(tracepoint, &timeline->tracepoints) {
		count += tracepoint->count;
		while (count > MOST_MARKS && tracepoint->marks.count > SAMPLE_SIZE)
			keep_every_other(tracepoint);
	}
}

struct period timeline_period(const struct report *report)
{
	const struct selector *selector = &report->sums->profile->selector;
	int64_t first = report->trace->first_time, last = report->trace->last_time;
	int64_t begin = MAX(selector->begin, first), end = MIN(selector->end, last);

	return (struct period){ begin - first, MAX(end, begin) - first };
}

/* The next mark will not do for a click on a mark, since events between the two may be unmarked. */
static void find_next_events(struct timeline *timeline, const struct report *report)
{
	const int64_t first = report->trace->first_time, end = timeline_period(report).end;
	int64_t *next = xcalloc(timeline->log.count, sizeof(*next));
	VECTOR(size_t) latest = { 0 }; /* by thread: index + 1 */

	for (size_t i = 0; i < timeline->log.count; i++) {
		size_t *of_thread = annotation_at(&latest, timeline->log.items[i].thread);

		if (*of_thread)
			next[*of_thread - 1] = MIN(timeline->log.items[i].time - first, end);
		next[i] = end;
		*of_thread = i + 1;
	}
	vector_for_each(tracepoint, &timeline->tracepoints) {
		vector_for_each(mark, &tracepoint->marks)
			mark->next = next[mark->logged];
	}
	vector_deinit(&latest);
	free(next);
}

/* Each mark is four numbers: its time, its thread, its fields and the time of the next event. */
static void write_tracepoint(const struct timeline *timeline, const struct tracepoint *tracepoint,
			     struct page_data *page, size_t text_limit)
{
	const struct trace_info *trace = page->report->trace;
	struct json *json = &page->json;

	json_open(json, NULL, '{');
	json_number(json, "name",
		    page_text(page, string_pool_text(&trace->stacks->strings, tracepoint->name),
			      LONGEST_LABEL));
	json_number(json, "count", (int64_t) tracepoint->count);
	json_open(json, "marks", '[');
	vector_for_each(mark, &tracepoint->marks) {
		const struct logged_event *event = &timeline->log.items[mark->logged];

		json_number(json, NULL, event->time - trace->first_time);
		json_number(json, NULL, event->thread - 1);
		json_number(json, NULL,
			    page_text(page, page->text_bytes < text_limit ? mark->fields : "...",
				      LONGEST_LABEL));
		json_number(json, NULL, mark->next);
	}
	json_close(json, ']');
	json_close(json, '}');
}

void timeline_write(struct timeline *timeline, struct page_data *page, size_t text_budget)
{
	const size_t text_limit = page->text_bytes + text_budget;
	uint64_t shown = 0;

	json_number(&page->json, "begin", timeline_period(page->report).begin);
	json_number(&page->json, "end", timeline_period(page->report).end);
	thin_out(timeline);
	find_next_events(timeline, page->report);
	json_open(&page->json, "tracepoints", '[');
	vector_for_each(tracepoint, &timeline->tracepoints) {
		write_tracepoint(timeline, tracepoint, page, text_limit);
		shown += tracepoint->marks.count;
	}
	json_close(&page->json, ']');
	json_number(&page->json, "marksLeftOut", (int64_t) (timeline->count - shown));
}

static void propose_steps(struct period period, size_t steps, enum edge_priority priority,
			  edge_proposals *edges)
{
	const int64_t step = round_step((period.end - period.begin) / (int64_t) steps);

	for (int64_t i = period.begin / step + 1; i <= period.end / step; i++)
		vector_push(edges, (struct proposed_edge){ i * step, priority });
}

void timeline_propose_edges(const struct timeline *timeline, const struct report *report,
			    size_t steps, size_t marks, edge_proposals *edges)
{
	const struct period period = timeline_period(report);

	vector_push(edges, (struct proposed_edge){ period.begin, EDGE_ESSENTIAL });
	vector_push(edges, (struct proposed_edge){ period.end, EDGE_ESSENTIAL });
	if (steps > 1) {
		propose_steps(period, MIN(steps, IMPORTANT_STEPS), EDGE_IMPORTANT, edges);
		propose_steps(period, steps, EDGE_OPTIONAL, edges);
	}
	vector_for_each(tracepoint, &timeline->tracepoints) {
		if (tracepoint->marks.count > marks)
			break;
		marks -= tracepoint->marks.count;
		vector_for_each(mark, &tracepoint->marks) {
			const int64_t time =
				timeline->log.items[mark->logged].time - report->trace->first_time;

			vector_push(edges, (struct proposed_edge){ time, EDGE_OPTIONAL });
			vector_push(edges, (struct proposed_edge){ mark->next, EDGE_OPTIONAL });
		}
	}
}
