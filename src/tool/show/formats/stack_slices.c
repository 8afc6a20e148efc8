/* SPDX-License-Identifier: MIT */
#include "tool/show/formats/stack_slices.h"

#include <sys/param.h>

struct slice_layout {
	const struct report *report;
	struct named_stacks named;
	stack_slice_list slices;
	VECTOR(size_t) open;	    /* indexes of the slices that have not ended, outermost first */
	VECTOR(const char *) names; /* of the span at hand, innermost first */
	int64_t time;		    /* up to which the thread has been laid out */
	int64_t sample_period;	    /* the CPU time of the thread's latest sample */
	size_t order;
};

void span_list_add_sample(span_list *spans, const struct event *event)
{
	/* CPU time that no sample stands for has no known place on the timeline. */
	if (event->kind == EVENT_CPU_SAMPLE && event->cpu_sample.source)
		vector_push(spans, (struct span){ .thread = event->thread,
						  .start = event->time - event->cpu_sample.duration,
						  .end = event->time,
						  .stack = event->stack });
}

const char *span_wait_name(const struct report *report, const struct span *wait)
{
	return wait->blocking_call
		       ? string_pool_text(&report->trace->stacks->strings, wait->blocking_call)
		       : "lock wait";
}

/* A wait's start is measured. A sample's start is only inferred, so it goes by its end. */
static int64_t known_time(const struct span *span)
{
	return span_is_wait(span) ? span->start : span->end;
}

static int compare_spans(const void *left, const void *right)
{
	const struct span *a = left, *b = right;

	if (a->thread != b->thread)
		return a->thread->number < b->thread->number ? -1 : 1;
	if (known_time(a) != known_time(b))
		return known_time(a) < known_time(b) ? -1 : 1;
	return (a->end > b->end) - (a->end < b->end);
}

static void end_slices(struct slice_layout *layout, size_t kept)
{
	while (layout->open.count > kept) {
		struct stack_slice *slice =
			&layout->slices.items[layout->open.items[--layout->open.count]];

		slice->end = layout->time;
		slice->end_order = layout->order++;
	}
}

static void start_slice(struct slice_layout *layout, struct stack_slice slice)
{
	slice.start_order = layout->order++;
	vector_push(&layout->open, layout->slices.count);
	vector_push(&layout->slices, slice);
}

static void list_names(struct slice_layout *layout, const struct span *span)
{
	const struct named_stacks *named = &layout->named;
	uint32_t stack = named_stacks_add(&layout->named, span->stack);
	const char *root;

	layout->names.count = 0;
	for (; !is_root(stack); stack = call_tree_caller(&named->tree, stack))
		vector_push(&layout->names,
			    report_function_name(layout->report,
						 named_stacks_top(named, stack)->function));
	root = text_of_root(stack, layout->names.count || span_is_wait(span));
	if (root)
		vector_push(&layout->names, root);
}

/* How many open slices the span continues. Names are interned, so equal names are equal pointers.
 */
static size_t count_shared(const struct slice_layout *layout)
{
	size_t shared = 0;

	while (shared < MIN(layout->open.count, layout->names.count) &&
	       layout->slices.items[layout->open.items[shared]].name ==
		       layout->names.items[layout->names.count - 1 - shared])
		shared++;
	return shared;
}

static void add_span(struct slice_layout *layout, const struct span *span)
{
	struct stack_slice slice = { .thread = span->thread,
				     .start = MAX(span->start, layout->time) };

	/* Only a wait can cover another span: a sample, or the call inside a wait for a lock. */
	if (span->end < layout->time || (span->end == layout->time && !span_is_wait(span)))
		return;
	if (!span_is_wait(span))
		layout->sample_period = span->end - span->start;
	list_names(layout, span);
	/* Samples never quite touch. A gap shorter than a sample does not end a common caller. */
	end_slices(layout,
		   slice.start - layout->time <= layout->sample_period ? count_shared(layout) : 0);
	while (layout->open.count < layout->names.count) {
		slice.name = layout->names.items[layout->names.count - 1 - layout->open.count];
		start_slice(layout, slice);
	}
	layout->time = span->end;
	if (span_is_wait(span)) {
		slice.name = span_wait_name(layout->report, span);
		slice.wait = span;
		start_slice(layout, slice);
		end_slices(layout, layout->names.count);
	}
}

stack_slice_list stack_slices_make(const struct report *report, span_list *spans)
{
	struct slice_layout layout = { .report = report };

	report_name_stacks(report, report_function_grain(report), &layout.named);
	layout.named.folds_library = !layout.named.keeps_startup;
	if (spans->count)
		qsort(spans->items, spans->count, sizeof(*spans->items), compare_spans);
	vector_for_each(span, spans) {
		if (span == spans->items || span[-1].thread != span->thread) {
			end_slices(&layout, 0);
			layout.time = report->trace->first_time;
			layout.sample_period = 0;
		}
		add_span(&layout, span);
	}
	end_slices(&layout, 0);
	named_stacks_deinit(&layout.named);
	vector_deinit(&layout.open);
	vector_deinit(&layout.names);
	return layout.slices;
}
