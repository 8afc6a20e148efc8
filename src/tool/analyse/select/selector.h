/* SPDX-License-Identifier: MIT */
/* Applies a selection to the events of one trace. */
#ifndef TOOL_ANALYSE_SELECT_SELECTOR_H
#define TOOL_ANALYSE_SELECT_SELECTOR_H

#include "tool/analyse/select/ownership.h"
#include "tool/analyse/select/selection.h"
#include "tool/analyse/select/stretch_tracker.h"
#include "tool/model/trace_info.h"

struct selector {
	const struct selection *selection;
	const struct trace_info *trace;
	struct ownership ownership;
	int64_t begin, end; /* set by the first event */
	bool has_begun;
	bool is_plain; /* has_begun, and no option narrows or widens the selection */
	/* Select the stacks that --focus may have overlooked, in place of those that it matches. */
	bool takes_overlooked;
	VECTOR(uint8_t) of_names, of_frames, of_stacks, of_threads;
	struct stretch_tracker stretches;
	VECTOR(struct period) openings; /* by process number: from its first stretch to its last */
	VECTOR(int64_t) last_edges;	/* by thread number: when a stretch last began or ended */
	/* Whether each kind of selector has matched anything, to catch mistyped ones. */
	bool saw_event, saw_thread, saw_heap, saw_time, saw_focus, saw_opening, saw_closing;
};

void selector_init(struct selector *selector, const struct selection *selection,
		   const struct trace_info *trace);
void selector_deinit(struct selector *selector);

bool selector_judge(struct selector *selector, const struct event *event);

/* Returns whether the event is selected. Call this for every event, in order. */
static inline bool selector_takes(struct selector *selector, const struct event *event)
{
	if (selector->is_plain && event_kind_is_of_heap(event->kind) && !event->label)
		return !event->thread->is_tracers &&
		       !(ownership_of(&selector->ownership, event->stack) & OWNED_BY_TRACER);
	return selector_judge(selector, event);
}

/* These are the parts of selector_takes. They serve to select the time between two events. */
bool selector_takes_name(struct selector *selector, uint32_t name);
bool selector_takes_stack(struct selector *selector, uint32_t stack);
bool selector_takes_thread_now(struct selector *selector, const struct thread *thread);

static inline bool selector_takes_process(const struct selector *selector,
					  const struct process *process)
{
	return id_list_holds(&selector->selection->pids, process->key.pid);
}

/* Whether to select a wait that begins with this event, and whose end is not known yet. */
bool selector_takes_wait_from(struct selector *selector, const struct event *beginning);

/* These judge a thread or a stack that the selector has already seen in some event. */
bool selector_has_taken_thread(const struct selector *selector, const struct thread *thread);
bool selector_is_between(const struct selector *selector, const struct thread *thread);
int64_t selector_last_edge(const struct selector *selector, const struct thread *thread);
bool selector_ignores_stack(const struct selector *selector, uint32_t stack);

/* Returns the current event's group. With --between, that is the group of its innermost stretch. */
uint32_t selector_group(const struct selector *selector, const struct event *event);

/* What keeps --focus and --ignore from seeing all of a stack's functions. */
enum {
	LACKS_FRAMES = 1 << 0,	/* the stack is truncated, uncertain or unknown */
	LACKS_BINARY = 1 << 1,	/* a frame's file is gone, or is another build */
	LACKS_SYMBOLS = 1 << 2, /* a frame lies in a stripped module of the program's */
};

/* Returns those flags for a stack that the selector has already judged. */
unsigned selector_lacks(const struct selector *selector, uint32_t stack);

#endif
