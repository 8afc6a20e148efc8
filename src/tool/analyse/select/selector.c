/* SPDX-License-Identifier: MIT */
#include "tool/analyse/select/selector.h"

#include <string.h>

enum {
	IS_KNOWN = 1 << 0,
	IS_CHOSEN = 1 << 1,
	IS_IGNORED = 1 << 2,
	OPENS = 1 << 3,
	CLOSES = 1 << 4,
	IS_CHOSEN_HEAP = 1 << 5,
	LACKS_SHIFT = 3, /* the flags of frames and stacks use the bits from here on for LACKS_* */
};

void selector_init(struct selector *selector, const struct selection *selection,
		   const struct trace_info *trace)
{
	*selector = (struct selector){ .selection = selection,
				       .trace = trace,
				       .ownership.stacks = trace->stacks };
}

void selector_deinit(struct selector *selector)
{
	ownership_deinit(&selector->ownership);
	vector_deinit(&selector->of_names);
	vector_deinit(&selector->of_frames);
	vector_deinit(&selector->of_stacks);
	vector_deinit(&selector->of_threads);
	vector_deinit(&selector->openings);
	vector_deinit(&selector->last_edges);
	stretch_tracker_deinit(&selector->stretches);
}

static NOINLINE unsigned judge_name(struct selector *selector, uint32_t number, uint8_t *flags)
{
	const struct selection *selection = selector->selection;
	const char *name =
		number ? string_pool_text(&selector->trace->stacks->strings, number) : "malloc";

	*flags = IS_KNOWN | (selection->events.count ? 0 : IS_CHOSEN);
	vector_for_each(pattern, &selection->events)
		*flags |= event_name_matches(*pattern, name) ? IS_CHOSEN : 0;
	vector_for_each(pattern, &selection->heaps)
		*flags |= pattern_matches(*pattern, name) ? IS_CHOSEN_HEAP : 0;
	*flags |= event_name_matches(selection->opening_event, name) ? OPENS : 0;
	*flags |= event_name_matches(selection->closing_event, name) ? CLOSES : 0;
	return *flags;
}

static ALWAYS_INLINE unsigned name_flags(struct selector *selector, uint32_t number)
{
	uint8_t *flags = annotation_at(&selector->of_names, number);

	return likely(*flags) ? *flags : judge_name(selector, number, flags);
}

bool selector_takes_name(struct selector *selector, uint32_t name)
{
	return name_flags(selector, name) & IS_CHOSEN;
}

static unsigned lacks_of_place(const struct place *place)
{
	const struct module *module = place->module;

	if (place->function->symbol)
		return 0;
	if (!module || module->trouble == MODULE_MISSING || module->trouble == MODULE_OTHER_BUILD ||
	    module->trouble == MODULE_MODIFIED)
		return LACKS_BINARY;
	return module->role == MODULE_OF_PROGRAM ? LACKS_SYMBOLS : 0;
}

static unsigned frame_flags(struct selector *selector, uint32_t number)
{
	struct stack_table *stacks = selector->trace->stacks;
	struct frame *frame = stacks->frames.items[number];
	uint8_t *flags = annotation_at(&selector->of_frames, number);

	if (!*flags) {
		const place_list *places = stack_table_places(stacks, frame);

		*flags = IS_KNOWN;
		vector_for_each(place, places) {
			if (patterns_match_function(&selector->selection->focus, place->function))
				*flags |= IS_CHOSEN;
			if (patterns_match_function(&selector->selection->ignore, place->function))
				*flags |= IS_IGNORED;
			if (frame->kind != FRAME_SIGNAL)
				*flags |= lacks_of_place(place) << LACKS_SHIFT;
		}
	}
	return *flags;
}

bool selector_takes_stack(struct selector *selector, uint32_t stack)
{
	const struct selection *selection = selector->selection;
	const struct call_tree *tree = &selector->trace->stacks->tree;
	uint8_t *flags;

	if (!selection->focus.count && !selection->ignore.count)
		return true;
	flags = annotation_at(&selector->of_stacks, stack);
	if (!*flags) {
		*flags = IS_KNOWN | (selection->focus.count ? 0 : IS_CHOSEN);
		for (; !is_root(stack); stack = call_tree_caller(tree, stack))
			*flags |= frame_flags(selector, call_tree_item(tree, stack));
		*flags |= stack == ROOT_COMPLETE ? 0 : LACKS_FRAMES << LACKS_SHIFT;
		selector->saw_focus |= *flags & IS_CHOSEN;
	}
	if (selector->takes_overlooked)
		return !(*flags & (IS_CHOSEN | IS_IGNORED)) && *flags >> LACKS_SHIFT;
	return (*flags & (IS_CHOSEN | IS_IGNORED)) == IS_CHOSEN;
}

unsigned selector_lacks(const struct selector *selector, uint32_t stack)
{
	return stack < selector->of_stacks.count ? selector->of_stacks.items[stack] >> LACKS_SHIFT
						 : 0;
}

static bool is_picked(const struct selector *selector, const struct thread *thread)
{
	const struct selection *selection = selector->selection;
	const struct trace_info *trace = selector->trace;
	const char *name = thread->number < trace->final_thread_names.count
				   ? trace->final_thread_names.items[thread->number]
				   : NULL;

	vector_for_each(pattern, &selection->thread_names) {
		if (name && pattern_matches(*pattern, name))
			return true;
	}
	return selection->tids.count ? id_list_holds(&selection->tids, thread->tid)
				     : !selection->thread_names.count;
}

static ALWAYS_INLINE bool takes_thread(struct selector *selector, const struct thread *thread)
{
	uint8_t *flags = annotation_at(&selector->of_threads, thread->number);

	if (!*flags) {
		bool is_chosen = selector_takes_process(selector, thread->process) &&
				 is_picked(selector, thread);

		*flags = IS_KNOWN | (is_chosen ? IS_CHOSEN : 0);
		selector->saw_thread |= is_chosen;
	}
	return *flags & IS_CHOSEN;
}

bool selector_is_between(const struct selector *selector, const struct thread *thread)
{
	return !selector->selection->opening_event ||
	       stretch_tracker_covering(&selector->stretches, thread);
}

bool selector_takes_thread_now(struct selector *selector, const struct thread *thread)
{
	stretch_tracker_settle(&selector->stretches);
	return takes_thread(selector, thread) && selector_is_between(selector, thread);
}

bool selector_takes_wait_from(struct selector *selector, const struct event *beginning)
{
	const bool has_stretches = selector->selection->opening_event;

	return selector_takes_thread_now(selector, beginning->thread) &&
	       !(has_stretches ? beginning->age : beginning->fails_field_tests) &&
	       selector_takes_name(selector, beginning->name) &&
	       selector_takes_stack(selector, beginning->stack) && beginning->time <= selector->end;
}

bool selector_has_taken_thread(const struct selector *selector, const struct thread *thread)
{
	return thread->number < selector->of_threads.count &&
	       selector->of_threads.items[thread->number] & IS_CHOSEN;
}

int64_t selector_last_edge(const struct selector *selector, const struct thread *thread)
{
	return thread->number < selector->last_edges.count
		       ? selector->last_edges.items[thread->number]
		       : 0;
}

bool selector_ignores_stack(const struct selector *selector, uint32_t stack)
{
	return stack < selector->of_stacks.count && selector->of_stacks.items[stack] & IS_IGNORED;
}

uint32_t selector_group(const struct selector *selector, const struct event *event)
{
	const struct open_stretch *stretch =
		stretch_tracker_covering(&selector->stretches, event->thread);

	return stretch ? stretch->group : event->group;
}

static void note_opening(struct selector *selector, const struct event *event)
{
	struct period *openings =
		annotation_at(&selector->openings, event->thread->process->number);

	openings->begin = openings->begin ?: event->time;
	openings->end = event->time;
}

static NOINLINE void open_or_close(struct selector *selector, const struct event *event,
				   unsigned of_name, bool is_selected)
{
	const struct selection *selection = selector->selection;
	bool has_closed;

	selector->saw_opening |= of_name & OPENS;
	selector->saw_closing |= of_name & CLOSES;
	if (selection->stretch_key && !event->has_key)
		return;
	*annotation_at(&selector->last_edges, event->thread->number) = event->time;
	if (of_name & OPENS && is_selected && !event->fails_field_tests)
		note_opening(selector, event);
	has_closed = of_name & CLOSES && stretch_tracker_close(&selector->stretches, event);
	/* Between an event and itself, each one ends a stretch and begins the next. */
	if (of_name & OPENS &&
	    (!has_closed || !strcmp(selection->opening_event, selection->closing_event)))
		stretch_tracker_open(&selector->stretches, event, is_selected);
}

/* Both of a stretch's end events belong to it. */
static bool pass_through_stretch(struct selector *selector, const struct event *event,
				 unsigned of_name, bool is_in_time)
{
	bool is_chosen = takes_thread(selector, event->thread);

	if (!selector->selection->opening_event)
		return is_chosen && !event->fails_field_tests;
	stretch_tracker_settle(&selector->stretches);
	if (unlikely(of_name & (OPENS | CLOSES)))
		open_or_close(selector, event, of_name, is_chosen && is_in_time);
	return is_chosen && selector_is_between(selector, event->thread);
}

static bool is_internal(struct selector *selector, const struct event *event)
{
	if (event_kind_is_bookkeeping(event->kind) || event_kind_is_evidence(event->kind))
		return !selector->selection->events.count;
	if (event->kind == EVENT_TRACEPOINT || event->kind == EVENT_FUNCTION_ENTRY ||
	    event->kind == EVENT_FUNCTION_EXIT || event->kind == EVENT_CPU_SAMPLE ||
	    (event->label && event->kind != EVENT_UNSAFE_CALL))
		return false;
	return event->thread->is_tracers ||
	       ownership_of(&selector->ownership, event->stack) & OWNED_BY_TRACER;
}

static bool takes_heap(struct selector *selector, const struct event *event)
{
	bool is_of_heap = event_kind_is_of_heap(event->kind) || event->kind == EVENT_THREAD_CREATE;
	bool is_chosen;

	if (!selector->selection->heaps.count || !is_of_heap)
		return true;
	is_chosen = name_flags(selector, event->label) & IS_CHOSEN_HEAP;
	selector->saw_heap |= is_chosen;
	return is_chosen;
}

/* record leaves the stacks of these out, and nobody expects --focus to find them. */
static bool is_stackless_by_design(const struct event *event)
{
	return event->stack == ROOT_NO_STACK &&
	       (event->only_releases || event->kind == EVENT_FREE || event->kind == EVENT_MUNMAP ||
		event->kind >= EVENT_LOCK_ACQUIRED) &&
	       event->kind != EVENT_THREAD_CREATE && event->kind != EVENT_UNSAFE_CALL &&
	       event->kind != EVENT_FAULT;
}

static bool leaves_out_only_internals(const struct selection *selection)
{
	return !selection->events.count && !selection->focus.count && !selection->ignore.count &&
	       !selection->heaps.count && !selection->pids.count &&
	       !selection_picks_threads(selection) && !selection->begin.origin &&
	       !selection->end.origin && !selection->opening_event &&
	       !selection->field_tests.count && !selection->includes_internals;
}

bool selector_judge(struct selector *selector, const struct event *event)
{
	const struct selection *selection = selector->selection;
	unsigned of_name = name_flags(selector, event->name);
	bool is_in_time, is_taken;

	if (unlikely(!selector->has_begun)) {
		struct period period = period_resolve(&selection->begin, &selection->end,
						      selector->trace->first_time);

		selector->has_begun = true;
		selector->is_plain = leaves_out_only_internals(selection);
		selector->begin = period.begin;
		selector->end = period.end;
	}
	/* A wait counts for as much of it as lies in the selected time. */
	is_in_time =
		event->time - event->age >= selector->begin &&
		event->time - event->age - (event->kind == EVENT_WAIT ? event->wait.duration : 0) <=
			selector->end;
	selector->saw_time |= is_in_time;
	selector->saw_event |= of_name & IS_CHOSEN;
	/* Each of these also notes what it has seen, so none is skipped. */
	is_taken = pass_through_stretch(selector, event, of_name, is_in_time);
	is_taken &= takes_heap(selector, event);
	if (selection->focus.count || selection->ignore.count)
		is_taken &= selector_takes_stack(selector, event->stack);
	if (selector->takes_overlooked && is_stackless_by_design(event))
		return false;
	/* What its thread was in when it allocated a restated block is not in the trace. */
	if (event->age && selection->opening_event)
		return false;
	return is_taken && is_in_time && of_name & IS_CHOSEN &&
	       (selection->includes_internals || !is_internal(selector, event));
}
