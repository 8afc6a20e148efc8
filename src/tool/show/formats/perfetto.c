/* SPDX-License-Identifier: MIT */
/*
 * Trace-event JSON, which Perfetto and Chromium open. Tracepoints and measured calls are written
 * while the trace is read. Samples and waits are kept until the end, to be laid out as nested
 * slices.
 */
#include <inttypes.h>

#include "tool/analyse/resident/rss_series.h"
#include "tool/show/formats/perfetto_events.h"

#define RSS_COUNTER "RSS"

enum {
	POINTS_PER_HEAP = 20000
};

static void take_event(void *data, const struct event *event)
{
	struct perfetto *perfetto = data;
	const struct string_pool *strings = &perfetto->report->trace->stacks->strings;
	struct json *json;

	span_list_add_sample(&perfetto->spans, event);
	if (event->kind != EVENT_TRACEPOINT)
		return;
	json = perfetto_begin_event(perfetto, "i", string_pool_text(strings, event->name),
				    event->thread->process, event->thread->tid, event->time);
	json_text(json, "cat", "tracepoint");
	json_text(json, "s", "t");
	perfetto_write_arguments(perfetto, json, "args", event);
	json_close(json, '}');
}

static struct perfetto_thread *state_of(struct perfetto *perfetto, const struct thread *thread)
{
	return annotation_at(&perfetto->threads, thread->number);
}

/* Opens the slice's object, which the caller closes. */
static struct json *begin_slice(struct perfetto *perfetto, const char *category, const char *name,
				const struct span *span, int64_t tid)
{
	struct json *json =
		perfetto_begin_event(perfetto, "X", name, span->thread->process, tid, span->start);

	json_text(json, "cat", category);
	perfetto_write_microseconds(json, "dur", span->end - span->start);
	return json;
}

static const char *innermost_function(const struct report *report, uint32_t stack)
{
	struct stack_table *stacks = report->trace->stacks;

	return is_root(stack)
		       ? text_of_root(stack, false)
		       : report_function_name(
				 report, stack_table_places(stacks, stack_table_top(stacks, stack))
						 ->items->function);
}

static void write_wait(struct perfetto *perfetto, const struct span *wait)
{
	struct json *json =
		begin_slice(perfetto, wait->mutex ? "lock" : "wait",
			    span_wait_name(perfetto->report, wait), wait, wait->thread->tid);
	char address[24];

	snprintf(address, sizeof(address), "0x%" PRIx64, wait->mutex);
	json_open(json, "args", '{');
	if (wait->mutex)
		json_text(json, "mutex", address);
	perfetto_write_stack(perfetto, json, wait->stack);
	json_close(json, '}');
	json_close(json, '}');
}

static void write_violation(struct perfetto *perfetto, const struct span *span)
{
	const struct report *report = perfetto->report;
	struct json *json =
		begin_slice(perfetto, "violation",
			    string_pool_text(&report->trace->stacks->strings, span->violation),
			    span, span->thread->tid);

	json_open(json, "args", '{');
	json_text(json, "function", innermost_function(report, span->stack));
	perfetto_write_stack(perfetto, json, span->stack);
	json_close(json, '}');
	json_close(json, '}');
}

static void take_span(void *data, const struct span *span)
{
	struct perfetto *perfetto = data;

	if (span->violation) {
		write_violation(perfetto, span);
	} else if (span->blocking_call) {
		vector_push(&perfetto->spans, *span);
	} else if (span->mutex) {
		state_of(perfetto, span->thread)->has_measured_calls = true;
		write_wait(perfetto, span);
	} else {
		state_of(perfetto, span->thread)->has_measured_calls = true;
		perfetto->has_function_slices = true;
		json_close(begin_slice(perfetto, "function",
				       innermost_function(perfetto->report, span->stack), span,
				       span->thread->tid),
			   '}');
	}
}

/* In a thread with measured calls, a wait nests in those, and needs no slices for its callers. */
static void write_waits_of_measured_calls(struct perfetto *perfetto)
{
	size_t left = 0;

	vector_for_each(span, &perfetto->spans) {
		perfetto->has_function_slices |= !span_is_wait(span);
		if (span_is_wait(span) && state_of(perfetto, span->thread)->has_measured_calls)
			write_wait(perfetto, span);
		else
			perfetto->spans.items[left++] = *span;
	}
	perfetto->spans.count = left;
}

static void write_stack_slices(struct perfetto *perfetto)
{
	stack_slice_list slices;

	write_waits_of_measured_calls(perfetto);
	slices = stack_slices_make(perfetto->report, &perfetto->spans);
	vector_for_each(slice, &slices) {
		struct perfetto_thread *state = state_of(perfetto, slice->thread);
		struct span span =
			slice->wait ? *slice->wait : (struct span){ .thread = slice->thread };

		span.start = slice->start;
		span.end = slice->end;
		state->has_second_track = state->has_measured_calls;
		if (slice->wait)
			write_wait(perfetto, &span);
		else
			json_close(begin_slice(perfetto, "stack", slice->name, &span,
					       slice->thread->tid + (state->has_second_track
									     ? PERFETTO_SECOND_TRACK
									     : 0)),
				   '}');
	}
	vector_deinit(&slices);
}

static void write_counter(struct perfetto *perfetto, const struct process *process,
			  const char *name, int64_t time, int64_t bytes)
{
	struct json *json = perfetto_begin_event(perfetto, "C", name, process, 0, time);

	json_text(json, "cat", strcmp(name, RSS_COUNTER) ? "heap" : "memory");
	json_open(json, "args", '{');
	json_number(json, "bytes", bytes);
	json_close(json, '}');
	json_close(json, '}');
}

static void write_point(struct perfetto *perfetto, const struct process *process, const char *name,
			const struct ledger_point *point, int64_t width)
{
	write_counter(perfetto, process, name, point->time, point->highest);
	if (point->last != point->highest)
		write_counter(perfetto, process, name, point->time + MAX(width - 1, 0),
			      point->last);
}

static void write_heap(struct perfetto *perfetto, const struct heap *heap)
{
	const struct string_pool *strings = &perfetto->report->trace->stacks->strings;
	char *name =
		xformat("heap%s%s", heap->name ? " " : "", string_pool_text(strings, heap->name));

	vector_for_each(point, &heap->ledger.points)
		write_point(perfetto, heap->process, name, point, heap->ledger.point_width);
	free(name);
}

static void write_resident_size(struct perfetto *perfetto, const struct process *process)
{
	const struct rss_series *rss = profile_rss_series(perfetto->report->sums->profile, process);

	for (size_t i = 0; rss && i < rss->points.count; i++)
		write_point(perfetto, process, RSS_COUNTER, &rss->points.items[i],
			    rss->point_width);
}

static void write_process_name(struct perfetto *perfetto, const struct process *process)
{
	const struct trace_info *trace = perfetto->report->trace;
	struct json *json =
		perfetto_begin_event(perfetto, "M", "process_name", process, 0, trace->first_time);
	char *name = text_of_process(process, trace->has_several_hosts);

	json_text(json, "cat", "__metadata");
	json_open(json, "args", '{');
	json_text(json, "name", name);
	json_close(json, '}');
	json_close(json, '}');
	free(name);
}

static void write_track_name(struct perfetto *perfetto, const struct process *process, int64_t tid,
			     const char *name)
{
	struct json *json = perfetto_begin_event(perfetto, "M", "thread_name", process, tid,
						 perfetto->report->trace->first_time);

	json_text(json, "cat", "__metadata");
	json_open(json, "args", '{');
	json_text(json, "name", name);
	json_close(json, '}');
	json_close(json, '}');
}

static void write_thread_name(struct perfetto *perfetto, const struct thread *thread)
{
	write_track_name(perfetto, thread->process, thread->tid, thread_name(thread));
	if (state_of(perfetto, thread)->has_second_track) {
		char *name = xformat("%s (CPU samples)", thread_name(thread));

		write_track_name(perfetto, thread->process, thread->tid + PERFETTO_SECOND_TRACK,
				 name);
		free(name);
	}
}

static struct profile_observer begin(struct report *report)
{
	struct perfetto *perfetto = xcalloc(1, sizeof(*perfetto));

	perfetto->report = report;
	report->format_data = perfetto;
	return (struct profile_observer){ .event = take_event,
					  .span = take_span,
					  .data = perfetto,
					  .heap_points = POINTS_PER_HEAP };
}

static void finish(struct report *report, FILE *out)
{
	struct perfetto *perfetto = report->format_data;
	struct json *json = perfetto_output(perfetto);

	profile_show_open_spans(report->sums->profile);
	write_stack_slices(perfetto);
	perfetto_write_stretches(perfetto);
	vector_for_each(heap, &heap_result(report->sums)->heaps)
		write_heap(perfetto, heap->heap);
	vector_for_each(process, &report->trace->processes.processes) {
		write_resident_size(perfetto, *process);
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
	vector_deinit(&perfetto->threads);
	vector_deinit(&perfetto->spans);
	stack_texts_deinit(&perfetto->stacks);
	free(perfetto);
}

const struct report_format perfetto_format = {
	.name = "perfetto",
	.file_pattern = "*.@(perfetto|perfetto.json)",
	.begin = begin,
	.write = finish,
};
