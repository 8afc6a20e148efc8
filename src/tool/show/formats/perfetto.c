/* SPDX-License-Identifier: MIT */
/* Trace-event JSON, which Perfetto and Chromium open. It is written while the trace is read. */
#include <inttypes.h>

#include "tool/analyse/select/folding.h"
#include "tool/show/formats/escape.h"
#include "tool/show/formats/json.h"
#include "tool/show/formats/report.h"

enum {
	POINTS_PER_HEAP = 20000,
	FRAMES_PER_EVENT = 48,
	PID_BITS = 22, /* Linux's limit */
};

struct perfetto {
	struct report *report;
	struct json json;
	struct hash_map machines; /* a number from 1 for each host and pid namespace */
	VECTOR(bool) is_process_used;
};

static struct json *begin_output(struct perfetto *perfetto)
{
	struct json *json = &perfetto->json;

	if (!json->out) {
		json->out = destination_stream(&perfetto->report->destination);
		json_open(json, NULL, '{');
		json_text(json, "displayTimeUnit", "ns");
		json_open(json, "traceEvents", '[');
	}
	return json;
}

static void write_microseconds(struct json *json, const char *key, int64_t nanoseconds)
{
	char text[32];

	snprintf(text, sizeof(text), "%" PRId64 ".%03d", nanoseconds / 1000,
		 (int) llabs(nanoseconds % 1000));
	json_literal(json, key, text);
}

/* Opens the event's object. Ids on the first machine are the real ones. */
static struct json *begin_event(struct perfetto *perfetto, const char *phase, const char *name,
				const struct process *process, int64_t tid, int64_t time)
{
	struct json *json = begin_output(perfetto);
	struct process_key machine_key = { process->key.host, process->key.pid_namespace, 0 };
	uint32_t *machine = hash_map_slot(&perfetto->machines, process_key_hash(&machine_key));
	int64_t offset;

	*machine = *machine ?: perfetto->machines.count;
	offset = (int64_t) (*machine - 1) << PID_BITS;
	*annotation_at(&perfetto->is_process_used, process->number) = true;
	json_new_line(json);
	json_open(json, NULL, '{');
	json_text(json, "ph", phase);
	json_text(json, "name", name);
	json_number(json, "pid", offset + (process->key.pid ?: 1));
	json_number(json, "tid", offset + (tid ?: process->key.pid ?: 1));
	write_microseconds(json, "ts", time - perfetto->report->trace->first_time);
	return json;
}

struct stack_speller {
	FILE *out;
	struct text_style style;
};

static void spell_place(void *data, const struct place *place)
{
	struct stack_speller *speller = data;

	text_write_place(speller->out, &speller->style, place);
	putc('\n', speller->out);
}

static void write_stack(struct json *json, const struct report *report, uint32_t stack)
{
	struct stack_speller speller = { .style.has_full_names = report->style.has_full_names };
	enum stack_root root;
	size_t length;
	char *text;

	if (stack == ROOT_NO_STACK)
		return;
	speller.out = memory_stream(&text, &length);
	root = visit_places(report->trace->stacks, stack, report->depth ?: FRAMES_PER_EVENT,
			    !report->style.keeps_all_frames, spell_place, &speller);
	fputs(text_of_root(root, true) ?: "", speller.out);
	fclose(speller.out);
	json_text(json, "callstack", text);
	free(text);
}

static void write_arguments(struct json *json, const char *key, const struct report *report,
			    const struct event *event)
{
	json_open(json, key, '{');
	json_fields(json, event, FIELDS_OF_PAYLOAD);
	write_stack(json, report, event->stack);
	json_close(json, '}');
}

static void write_tracepoint(void *data, const struct event *event)
{
	struct perfetto *perfetto = data;
	const struct string_pool *strings = &perfetto->report->trace->stacks->strings;
	struct json *json;

	if (event->kind != EVENT_TRACEPOINT)
		return;
	json = begin_event(perfetto, "i", string_pool_text(strings, event->name),
			   event->thread->process, event->thread->tid, event->time);
	json_text(json, "cat", "tracepoint");
	json_text(json, "s", "t");
	write_arguments(json, "args", perfetto->report, event);
	json_close(json, '}');
}

static void write_span(void *data, const struct span *span)
{
	struct perfetto *perfetto = data;
	struct stack_table *stacks = perfetto->report->trace->stacks;
	const char *name = "lock wait";
	struct json *json;

	if (span->blocking_call)
		name = string_pool_text(&stacks->strings, span->blocking_call);
	else if (!span->mutex)
		name = report_function_name(
			perfetto->report,
			stack_table_places(stacks, stack_table_top(stacks, span->stack))
				->items->function);
	json = begin_event(perfetto, "X", name, span->thread->process, span->thread->tid,
			   span->start);
	json_text(json, "cat", span->mutex ? "lock" : span->blocking_call ? "wait" : "function");
	write_microseconds(json, "dur", span->end - span->start);
	if (span->mutex || span->blocking_call) {
		char address[24];

		snprintf(address, sizeof(address), "0x%" PRIx64, span->mutex);
		json_open(json, "args", '{');
		if (span->mutex)
			json_text(json, "mutex", address);
		write_stack(json, perfetto->report, span->stack);
		json_close(json, '}');
	}
	json_close(json, '}');
}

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
	struct json *json =
		begin_event(writer->perfetto, phase, string_pool_text(strings, slice->name),
			    slice->thread->process, slice->thread->tid, time);

	json_text(json, "cat", category);
	if (*phase != 'X')
		json_number(json, "id", slice - writer->slices.items + 1);
	return json;
}

/* A thread's slices must nest, so those that a key pairs are asynchronous ones. */
static void end_slice(struct stretch_writer *writer, struct stretch_slice *slice, int64_t time,
		      const char *category)
{
	bool may_overlap = writer->selector.selection->stretch_key;
	struct json *json =
		begin_slice(writer, slice, may_overlap ? "b" : "X", slice->start, category);

	if (!may_overlap)
		write_microseconds(json, "dur", time - slice->start);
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
	write_arguments(&json, NULL, writer->perfetto->report, event);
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
static void write_stretches(struct perfetto *perfetto)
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

static void write_counter(struct perfetto *perfetto, const struct heap *heap, const char *name,
			  int64_t time, int64_t bytes)
{
	struct json *json = begin_event(perfetto, "C", name, heap->process, 0, time);

	json_text(json, "cat", "heap");
	json_open(json, "args", '{');
	json_number(json, "bytes", bytes);
	json_close(json, '}');
	json_close(json, '}');
}

static void write_heap(struct perfetto *perfetto, const struct heap *heap)
{
	const struct string_pool *strings = &perfetto->report->trace->stacks->strings;
	char *name =
		xformat("heap%s%s", heap->name ? " " : "", string_pool_text(strings, heap->name));

	vector_for_each(point, &heap->ledger.points) {
		write_counter(perfetto, heap, name, point->time, point->highest);
		if (point->last != point->highest)
			write_counter(perfetto, heap, name,
				      point->time + heap->ledger.point_width - 1, point->last);
	}
	free(name);
}

static void write_process_name(struct perfetto *perfetto, const struct process *process)
{
	const struct trace_info *trace = perfetto->report->trace;
	struct json *json =
		begin_event(perfetto, "M", "process_name", process, 0, trace->first_time);
	char *name = text_of_process(process, trace->has_several_hosts);

	json_text(json, "cat", "__metadata");
	json_open(json, "args", '{');
	json_text(json, "name", name);
	json_close(json, '}');
	json_close(json, '}');
	free(name);
}

static void write_thread_name(struct perfetto *perfetto, const struct thread *thread)
{
	struct json *json = begin_event(perfetto, "M", "thread_name", thread->process, thread->tid,
					perfetto->report->trace->first_time);

	json_text(json, "cat", "__metadata");
	json_open(json, "args", '{');
	json_text(json, "name", thread_name(thread));
	json_close(json, '}');
	json_close(json, '}');
}

static struct profile_observer begin(struct report *report)
{
	struct perfetto *perfetto = xcalloc(1, sizeof(*perfetto));

	perfetto->report = report;
	report->format_data = perfetto;
	return (struct profile_observer){ .event = write_tracepoint,
					  .span = write_span,
					  .data = perfetto,
					  .heap_points = POINTS_PER_HEAP };
}

static void finish(struct report *report, FILE *out)
{
	struct perfetto *perfetto = report->format_data;
	struct json *json = begin_output(perfetto);

	profile_show_open_spans(report->sums->profile);
	write_stretches(perfetto);
	vector_for_each(heap, &heap_result(report->sums)->heaps)
		write_heap(perfetto, heap->heap);
	vector_for_each(process, &report->trace->processes.processes) {
		if (*annotation_at(&perfetto->is_process_used, (*process)->number))
			write_process_name(perfetto, *process);
	}
	vector_for_each(thread, &report->trace->processes.threads) {
		if (thread_name(*thread) && !(*thread)->is_tracers &&
		    *annotation_at(&perfetto->is_process_used, (*thread)->process->number))
			write_thread_name(perfetto, *thread);
	}
	json_close(json, ']');
	json_open(json, "metadata", '{');
	json_caveats(json, report_caveats(report));
	json_close(json, '}');
	json_close(json, '}');
	putc('\n', out);
	hash_map_deinit(&perfetto->machines);
	vector_deinit(&perfetto->is_process_used);
	free(perfetto);
}

const struct report_format perfetto_format = {
	.name = "perfetto",
	.file_pattern = "*.@(perfetto|perfetto.json)",
	.begin = begin,
	.write = finish,
};
