/* SPDX-License-Identifier: MIT */
/* The stretches of --between, as slices of a Perfetto export. */
#include "tool/show/formats/perfetto_events.h"

struct stretch_slice {
	const struct thread *thread;
	uint32_t name;
	int64_t start;
	char *arguments; /* of its opening event; NULL once it is written */
};

struct stretch_writer {
	struct perfetto *perfetto;
	struct selector selector;
	VECTOR(struct stretch_slice) slices; /* number N is at N - 1 */
};

static struct json *begin_slice(struct stretch_writer *writer, const struct stretch_slice *slice,
				const char *phase, int64_t time, const char *category)
{
	const struct string_pool *strings = &writer->perfetto->report->trace->stacks->strings;
	struct json *json = perfetto_begin_event(writer->perfetto, phase,
						 string_pool_text(strings, slice->name),
						 slice->thread->process, slice->thread->tid, time);

	json_text(json, "cat", category);
	if (*phase != 'X')
		json_number(json, "id", slice - writer->slices.items + 1);
	return json;
}

/*
 * A viewer drops or misdraws a slice that crosses another on the same track. Stretches that a key
 * pairs may cross each other, and any stretch may cross a function's slice. So those stretches are
 * written as asynchronous slices, which get tracks of their own.
 */
static void end_slice(struct stretch_writer *writer, struct stretch_slice *slice, int64_t time,
		      const char *category)
{
	bool may_overlap =
		writer->selector.selection->stretch_key || writer->perfetto->has_function_slices;
	struct json *json =
		begin_slice(writer, slice, may_overlap ? "b" : "X", slice->start, category);

	if (!may_overlap)
		perfetto_write_microseconds(json, "dur", time - slice->start);
	json_literal(json, "args", slice->arguments);
	json_close(json, '}');
	if (may_overlap)
		json_close(begin_slice(writer, slice, "e", time, category), '}');
	free(slice->arguments);
	slice->arguments = NULL;
}

static void note_opening(void *data, const struct open_stretch *stretch, const struct event *event)
{
	struct stretch_writer *writer = data;
	const struct trace_info *whole = writer->perfetto->report->trace;
	struct stretch_slice slice = { stretch->thread, event->name, event->time, NULL };
	size_t length;
	struct json json = { .out = memory_stream(&slice.arguments, &length) };

	if (event->group && event->group < whole->group_names.count)
		slice.name = whole->group_names.items[event->group];
	perfetto_write_arguments(writer->perfetto, &json, NULL, event);
	fclose(json.out);
	vector_push(&writer->slices, slice);
}

static void note_closing(void *data, const struct open_stretch *stretch, int64_t time)
{
	struct stretch_writer *writer = data;

	end_slice(writer, &writer->slices.items[stretch->number - 1], time, "stretch");
}

static bool follow_stretch(void *data, const struct event *event)
{
	struct stretch_writer *writer = data;

	/* A recording that is still running has grown since. */
	if (writer->selector.trace->event_count > writer->perfetto->report->trace->event_count)
		return false;
	selector_takes(&writer->selector, event);
	stretch_tracker_settle(&writer->selector.stretches);
	return true;
}

/* Other options may leave their events out of the first reading. */
void perfetto_write_stretches(struct perfetto *perfetto)
{
	const struct report *report = perfetto->report;
	const struct selection *selection = report->sums->profile->selector.selection;
	struct trace_info again = { .path = report->trace->path, .stacks = report->trace->stacks };
	struct stretch_writer writer = { .perfetto = perfetto };

	if (!selection->opening_event)
		return;
	selector_init(&writer.selector, selection, &again);
	writer.selector.stretches.listener =
		(struct stretch_listener){ note_opening, note_closing, &writer };
	report->read_again(report, &again, follow_stretch, &writer);
	vector_for_each(slice, &writer.slices) {
		if (slice->arguments)
			end_slice(&writer, slice, report->trace->last_time, "stretch,unended");
	}
	vector_deinit(&writer.slices);
	selector_deinit(&writer.selector);
	trace_info_deinit(&again);
}
