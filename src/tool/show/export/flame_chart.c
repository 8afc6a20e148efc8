/* SPDX-License-Identifier: MIT */
#include "tool/show/export/flame_chart.h"

#include <inttypes.h>

#include "tool/read/files/trace_files.h"
#include "tool/show/formats/escape.h"

/* No processor has code at this address, so it cannot clash with a recorded function's. */
#define FIRST_MADE_UP_ADDRESS UINT64_C(0x7000000000000000)

void flame_chart_deinit(struct flame_chart *chart)
{
	vector_deinit(&chart->spans);
	vector_for_each(thread, &chart->threads)
		vector_deinit(&thread->open_calls);
	vector_deinit(&chart->threads);
	vector_deinit(&chart->slices);
	vector_deinit(&chart->steps);
	vector_deinit(&chart->symbols);
	hash_map_deinit(&chart->symbols_by_address);
	hash_map_deinit(&chart->known_symbols);
}

static struct string_pool *strings_of(const struct flame_chart *chart)
{
	return &chart->report->trace->stacks->strings;
}

static struct flame_thread *state_of(struct flame_chart *chart, const struct thread *thread)
{
	return annotation_at(&chart->threads, thread->number);
}

void flame_chart_add_span(struct flame_chart *chart, const struct span *span)
{
	if (span_is_wait(span))
		vector_push(&chart->spans, *span);
	else if (!span->violation)
		state_of(chart, span->thread)->has_measured_calls = true;
}

/* Two programs can have different functions at one address. That address then gets both names. */
static void add_symbol(struct flame_chart *chart, uint64_t address, uint32_t name)
{
	uint32_t *is_known = hash_map_slot(&chart->known_symbols, hash_number(address) + name);
	uint32_t *number;

	if (*is_known)
		return;
	*is_known = true;
	number = hash_map_slot(&chart->symbols_by_address, address);
	if (*number && chart->symbols.items) {
		uint32_t *old = &chart->symbols.items[*number - 1].name;
		char *both = xformat("%s or %s", string_pool_text(strings_of(chart), *old),
				     string_pool_text(strings_of(chart), name));

		*old = string_pool_add(strings_of(chart), both);
		free(both);
	} else {
		vector_push(&chart->symbols, (struct flame_symbol){ address, name });
		*number = chart->symbols.count;
	}
}

static void write_event(struct flame_chart *chart, const struct event *place, const char *row,
			const char *name, struct made_field field)
{
	const struct made_field fields[] = { field, { 0 } };
	const struct event event =
		event_with_fields(place, string_pool_add(strings_of(chart), name), fields);

	export_stream_add(&chart->stream, &event, row);
}

/* The first event gives the time and the thread. The row is the thread's name in the chart. */
static void write_call(struct flame_chart *chart, const struct event *place, const char *row,
		       bool is_entry, uint64_t address)
{
	if (!chart->has_events)
		write_event(chart, place, row, EXPORT_FLAME_CHART_EVENT,
			    (struct made_field){ .name = "slices", .value = chart->slices.count });
	chart->has_events = true;
	write_event(chart, place, row,
		    is_entry ? "lttng_ust_cyg_profile:func_entry"
			     : "lttng_ust_cyg_profile:func_exit",
		    (struct made_field){ "addr", address, MADE_HEXADECIMAL });
}

static void name_entry(struct flame_chart *chart, const struct event *entry)
{
	struct stack_table *stacks = chart->report->trace->stacks;
	const place_list *places =
		stack_table_places(stacks, stacks->frames.items[entry->function.frame]);

	add_symbol(chart, entry->function.address,
		   string_pool_add(strings_of(chart),
				   report_function_name(chart->report, places->items->function)));
}

void flame_chart_follow_call(struct flame_chart *chart, const struct event *event, const char *row)
{
	__auto_type open = &state_of(chart, event->thread)->open_calls;
	size_t depth = open->count;

	if (event->kind == EVENT_FUNCTION_ENTRY) {
		name_entry(chart, event);
		vector_push(open, event->function.address);
		return;
	}
	while (depth && event->function.address &&
	       open->items[depth - 1] != event->function.address)
		depth--;
	if (!depth)
		return;
	while (open->count > depth)
		write_call(chart, event, row, false, open->items[--open->count]);
	open->count--;
}

static int compare_steps(const void *left, const void *right)
{
	const struct flame_step *a = left, *b = right;

	if (a->time != b->time)
		return a->time < b->time ? -1 : 1;
	return (a->order > b->order) - (a->order < b->order);
}

void flame_chart_begin(struct flame_chart *chart, struct ctf_sink *sink, bt_trace *trace,
		       bt_clock_class *clock)
{
	chart->slices = stack_slices_make(chart->report, &chart->spans);
	vector_for_each(slice, &chart->slices) {
		vector_push(&chart->steps,
			    (struct flame_step){ slice->start, slice->start_order, slice });
		vector_push(&chart->steps,
			    (struct flame_step){ slice->end, slice->end_order, slice });
	}
	if (chart->steps.count)
		qsort(chart->steps.items, chart->steps.count, sizeof(*chart->steps.items),
		      compare_steps);
	else if (!trace_has(chart->report->trace, EVENT_FUNCTION_ENTRY))
		return;
	chart->stream = (struct export_stream){ .sink = sink, .trace = chart->report->trace };
	export_stream_begin(&chart->stream, trace, clock, "flame_chart");
}

static void write_step(struct flame_chart *chart, const struct flame_step *step)
{
	const struct stack_slice *slice = step->slice;
	const char *thread = thread_name(slice->thread) ?: "";
	/* Trace Compass has a row for each thread id and name. Samples would cross measured calls.
	 */
	char *row = state_of(chart, slice->thread)->has_measured_calls
			    ? xformat("%s (samples and waits)", thread)
			    : NULL;
	/* The brackets set a wait apart from the function of the same name that is on a CPU. */
	char *wait = slice->wait ? xformat("[%s]", slice->name) : NULL;
	const uint32_t name = string_pool_add(strings_of(chart), wait ?: slice->name);

	add_symbol(chart, FIRST_MADE_UP_ADDRESS + name, name);
	write_call(chart,
		   &(struct event){ .time = step->time, .thread = (struct thread *) slice->thread },
		   row ?: thread, step->order == slice->start_order, FIRST_MADE_UP_ADDRESS + name);
	free(wait);
	free(row);
}

void flame_chart_advance(struct flame_chart *chart, int64_t time)
{
	while (chart->steps_written < chart->steps.count &&
	       chart->steps.items[chart->steps_written].time <= time)
		write_step(chart, &chart->steps.items[chart->steps_written++]);
}

void flame_chart_end(struct flame_chart *chart)
{
	flame_chart_advance(chart, INT64_MAX);
	if (chart->stream.sink)
		export_stream_end(&chart->stream);
}

void flame_chart_write_names(const struct flame_chart *chart, FILE *out)
{
	vector_for_each(symbol, &chart->symbols) {
		fprintf(out, "%016" PRIx64 " T ", symbol->address);
		write_plain(out, string_pool_text(strings_of(chart), symbol->name), "");
		putc('\n', out);
	}
}
