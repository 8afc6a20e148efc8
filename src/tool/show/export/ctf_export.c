/* SPDX-License-Identifier: MIT */
/*
 * report --format ctf: an ordinary LTTng trace, for Trace Compass. The first reading gathers the
 * samples and waits for the flame chart, and a second reading writes the events.
 */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "tool/base/system/path.h"
#include "tool/read/files/trace_status.h"
#include "tool/show/export/declarations.h"
#include "tool/show/export/export_files.h"
#include "tool/show/export/export_filter.h"

#define TRACE_DIRECTORY "ust"

struct ctf_export {
	struct report *report;
	struct ctf_sink sink;
	struct export_stream events;
	struct stack_contexts stacks;
	struct flame_chart chart;
	struct export_filter filter;
	VECTOR(uint32_t) new_names;		   /* by an event's name; both are in the strings */
	VECTOR(struct thread *) restating_threads; /* by process number */
	bool has_libc_events;
};

static uint32_t name_number(const struct ctf_export *export, const char *name)
{
	return string_pool_add(&export->report->trace->stacks->strings, name);
}

/* Trace Compass's memory view would miss the calls that LTTng's own wrapper cannot see. */
static uint32_t new_name_of(struct ctf_export *export, uint32_t number)
{
	uint32_t *known = annotation_at(&export->new_names, number);

	if (!*known) {
		const char *old = string_pool_text(&export->report->trace->stacks->strings, number);
		char *name = string_starts_with(old, OWN_LIBC_PROVIDER)
				     ? xformat(LIBC_PROVIDER "%s", old + strlen(OWN_LIBC_PROVIDER))
				     : xstrdup(old);

		export->has_libc_events |= string_starts_with(name, LIBC_PROVIDER);
		*known = name_number(export, name);
		free(name);
	}
	return *known;
}

/* Trace Compass takes a renamed thread for a new one, and would lose the calls that were open. */
static const char *final_name_of(const struct ctf_export *export, const struct thread *thread)
{
	const struct process_table *at_end = &export->report->trace->processes;

	return thread_name(thread->number <= at_end->threads.count
				   ? at_end->threads.items[thread->number - 1]
				   : thread);
}

static void write_event(struct ctf_export *export, struct event event)
{
	struct thread **restating =
		annotation_at(&export->restating_threads, event.thread->process->number);
	const bool is_of_call =
		event.kind == EVENT_FUNCTION_ENTRY || event.kind == EVENT_FUNCTION_EXIT;
	const char *name;

	event.name = new_name_of(export, event.name);
	if (event.kind == EVENT_RESTATEMENT)
		*restating = event.thread;
	/* The reader has turned an item of a list of live samples into an allocation by its owner.
	 */
	if (event.kind == EVENT_ALLOC && event.age) {
		event.name = name_number(export, "lttng_ust_callstack_sample:live");
		event.thread = *restating ?: event.thread;
	}
	name = is_of_call ? final_name_of(export, event.thread) : thread_name(event.thread);
	if (is_of_call)
		flame_chart_follow_call(&export->chart, &event, name);
	export_stream_add(&export->events, &event, name);
}

static void write_release(struct ctf_export *export, const struct event *event)
{
	const struct made_field of_free[] = { { "ptr", event->block.old_address, MADE_HEXADECIMAL },
					      { 0 } };
	const struct made_field of_munmap[] = {
		{ "addr", event->mapping.old_address, MADE_HEXADECIMAL },
		{ "length", event->mapping.old_size, MADE_UNSIGNED },
		{ "result", 0, MADE_SIGNED },
		{ 0 }
	};

	write_event(export,
		    event->kind == EVENT_REALLOC
			    ? event_with_fields(event, name_number(export, LIBC_PROVIDER "free"),
						of_free)
			    : event_with_fields(
				      event, name_number(export, "lttng_ust_callstack_mmap:munmap"),
				      of_munmap));
}

static bool export_event(void *data, const struct event *event)
{
	struct ctf_export *export = data;
	enum export_verdict verdict;

	/* A recording that is still running has grown since the first reading. */
	if (export->filter.selector.trace->event_count > export->report->trace->event_count)
		return false;
	verdict = export_filter_judge(&export->filter, event);
	flame_chart_advance(&export->chart, event->time);
	if (verdict == EXPORT_KEEPS)
		write_event(export, *event);
	else if (verdict == EXPORT_KEEPS_RELEASE)
		write_release(export, event);
	return !export->sink.failure;
}

static void write_streams(struct ctf_export *export, struct trace_info *again)
{
	const struct report *report = export->report;
	bt_self_component *component =
		bt_self_message_iterator_borrow_component(export->sink.iterator);
	bt_trace *trace = export->sink.trace;
	bt_clock_class *clock = clock_class_create(component, 0);

	export_copy_environment(report->trace, trace);
	export->events = (struct export_stream){
		.sink = &export->sink,
		.trace = report->trace,
		.stacks = report->trace->has_stack_context ? &export->stacks : NULL,
	};
	/* Many events have equal times, and only a single stream keeps those in their order. */
	export_stream_begin(&export->events, trace, clock, "events");
	flame_chart_begin(&export->chart, &export->sink, trace, clock);
	report->read_again(report, again, export_event, export);
	flame_chart_end(&export->chart);
	if (export->chart.stream.maker.time > export->events.maker.time)
		export->events.maker.time = export->chart.stream.maker.time;
	export_stream_add_losses(&export->events, &report->trace->health);
	export_declare_events(&export->events, export->has_libc_events);
	export_stream_end(&export->events);
	bt_clock_class_put_ref(clock);
}

/* Returns NULL, or a cause for the caller to free. */
static char *write_trace(struct ctf_export *export, struct trace_info *again)
{
	const char *top = export->report->destination.path;
	char *directory = xformat("%s/" TRACE_DIRECTORY, top);
	char *declarations = xformat("%s/" DECLARING_STREAM, directory), *failure;

	if (ctf_sink_open(&export->sink, directory))
		write_streams(export, again);
	failure = ctf_sink_close(&export->sink);
	unlink(declarations);
	free(declarations);
	free(directory);
	return failure;
}

static void write_directory(struct ctf_export *export, struct trace_info *again)
{
	struct report *report = export->report;
	const char *top = report->destination.path;
	const bool is_made = !mkdir(top, ACCESSPERMS) || errno == EEXIST;
	char *cause = is_made ? NULL : xstrdup(strerror(errno));

	/* An export that is interrupted must not pass for a whole trace. */
	if (is_made) {
		trace_status_begin(top);
		cause = write_trace(export, again);
	}
	if (cause) {
		char *message = xformat("cannot write to %s: %s", top, cause);

		destination_fail(&report->destination, message);
		free(message);
		free(cause);
	} else {
		export_write_files(report, &export->chart, export->filter.is_whole);
	}
	if (report->destination.failure)
		path_empty_directory(top);
	else if (trace_is_made_by_record(&report->trace->health))
		trace_status_finish(top);
	else
		trace_status_withdraw(top);
}

static void take_event(void *data, const struct event *event)
{
	span_list_add_sample(&((struct ctf_export *) data)->chart.spans, event);
}

static void take_span(void *data, const struct span *span)
{
	flame_chart_add_span(&((struct ctf_export *) data)->chart, span);
}

static struct profile_observer begin(struct report *report)
{
	struct ctf_export *export = xcalloc(1, sizeof(*export));

	export->chart.report = export->stacks.report = export->report = report;
	report->format_data = export;
	return (struct profile_observer){ .event = take_event, .span = take_span, .data = export };
}

static void finish(struct report *report, FILE *out)
{
	struct ctf_export *export = report->format_data;
	struct trace_info again = { .path = report->trace->path, .stacks = report->trace->stacks };
	/* libbabeltrace2 creates the files, which must be no more readable than the recording. */
	const mode_t old_mask = umask(0);

	(void) out;
	umask(old_mask | (~path_mode_like(report->trace->path, getegid()) & (S_IRWXG | S_IRWXO)));
	profile_show_open_spans(report->sums->profile);
	export_filter_init(&export->filter, report->sums->profile->selector.selection, &again);
	write_directory(export, &again);
	umask(old_mask);
	export_filter_deinit(&export->filter);
	trace_info_deinit(&again);
	flame_chart_deinit(&export->chart);
	stack_contexts_deinit(&export->stacks);
	vector_deinit(&export->new_names);
	vector_deinit(&export->restating_threads);
	free(export);
}

const struct report_format ctf_format = {
	.name = "ctf",
	.is_directory = true,
	.begin = begin,
	.write = finish,
};
