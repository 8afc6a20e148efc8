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
	bool is_plain; /* it has begun, and no option narrows or widens it */
	/* In place of the stacks that --focus chooses, those that it may have overlooked. */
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

/* Give it every event, in order. */
static inline bool selector_takes(struct selector *selector, const struct event *event)
{
	if (selector->is_plain && event_kind_is_of_heap(event->kind) && !event->label)
		return !event->thread->is_tracers &&
		       !(ownership_of(&selector->ownership, event->stack) & OWNED_BY_TRACER);
	return selector_judge(selector, event);
}

/* The parts of that, for time, which passes between events. */
bool selector_takes_name(struct selector *selector, uint32_t name);
bool selector_takes_stack(struct selector *selector, uint32_t stack);
bool selector_takes_thread_now(struct selector *selector, const struct thread *thread);

static inline bool selector_takes_process(const struct selector *selector,
					  const struct process *process)
{
	return id_list_holds(&selector->selection->pids, process->key.pid);
}

/* For a wait that begins with the event at hand, and whose end is not known yet. */
bool selector_takes_wait_from(struct selector *selector, const struct event *beginning);

/* These are for what is known only of a thread, or of a stack, that the selector has been given. */
bool selector_has_taken_thread(const struct selector *selector, const struct thread *thread);
bool selector_is_between(const struct selector *selector, const struct thread *thread);
int64_t selector_last_edge(const struct selector *selector, const struct thread *thread);
bool selector_ignores_stack(const struct selector *selector, uint32_t stack);

/* The group of the event at hand, which with --between is that of its innermost stretch. */
uint32_t selector_group(const struct selector *selector, const struct event *event);

/* What keeps --focus and --ignore from seeing all of a stack's functions. */
enum {
	LACKS_FRAMES = 1 << 0,	/* it is cut, unsure or unknown */
	LACKS_BINARY = 1 << 1,	/* a frame's file is gone, or is another build */
	LACKS_SYMBOLS = 1 << 2, /* a frame lies in a stripped module of the program's */
};

/* For a stack that the selector has been asked about. */
unsigned selector_lacks(const struct selector *selector, uint32_t stack);

#endif
