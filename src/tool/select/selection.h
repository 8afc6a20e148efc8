/* What the user asked to see, and the state that applies it to the events of one trace. */
#ifndef TOOL_SELECT_SELECTION_H
#define TOOL_SELECT_SELECTION_H

#include "tool/model/moment.h"
#include "tool/model/recording.h"
#include "tool/select/function_patterns.h"
#include "tool/select/ownership.h"

typedef VECTOR(int64_t) id_list;

/* An empty list selects everything. */
struct selection {
	pattern_list events, focus, ignore, heaps, thread_names;
	id_list pids, tids;
	struct moment begin, end;
	const char *opening_event, *closing_event; /* both or neither */
	bool includes_internals;
	/* Otherwise these are measured only of services. Growth costs memory for each stack. */
	bool wants_live, wants_growth;
};

void selection_deinit(struct selection *selection);

static inline bool selection_picks_threads(const struct selection *selection)
{
	return selection->tids.count || selection->thread_names.count;
}

struct selector {
	const struct selection *selection;
	const struct recording *recording;
	struct ownership ownership;
	int64_t begin, end; /* set by the first event */
	bool has_begun;
	bool is_plain; /* it has begun, and no option narrows or widens it */
	/* In place of the stacks that --focus chooses, those that it may have overlooked. */
	bool takes_overlooked;
	VECTOR(uint8_t) of_names, of_frames, of_stacks, of_threads;
	/* A stretch runs from an opening event to its thread's closing one. They count from 1. */
	uint32_t stretch_count;
	uint32_t open_stretches;	       /* of those that were selected */
	uint32_t only_stretch;		       /* or 0 for all */
	VECTOR(uint32_t) stretches_of_threads; /* the latest of each; 0 if it was not selected */
	/* Whether each kind of selector has matched anything, to catch mistyped ones. */
	bool saw_event, saw_thread, saw_heap, saw_time, saw_focus, saw_opening, saw_closing;
};

void selector_init(struct selector *selector, const struct selection *selection,
		   const struct recording *recording);
void selector_deinit(struct selector *selector);

bool selector_judge(struct selector *selector, const struct event *event);

/* Give it every event, in order. */
static inline bool selector_takes(struct selector *selector, const struct event *event)
{
	if (selector->is_plain && event->kind >= EVENT_ALLOC && event->kind <= EVENT_FREE &&
	    !event->heap)
		return !event->thread->is_tracers &&
		       !(ownership_of(&selector->ownership, event->stack) & OWNED_BY_TRACER);
	return selector_judge(selector, event);
}

/* The parts of that, for time, which passes between events. */
bool selector_takes_name(struct selector *selector, uint32_t name);
bool selector_takes_stack(struct selector *selector, uint32_t stack);
bool selector_takes_thread_now(struct selector *selector, const struct thread *thread);

/* The number of the thread's latest stretch, or 0; and whether the thread is still in it. */
uint32_t selector_stretch(struct selector *selector, const struct thread *thread);
bool selector_is_between(struct selector *selector, const struct thread *thread);

/* What keeps --focus and --ignore from seeing all of a stack's functions. */
enum {
	LACKS_FRAMES = 1 << 0,	/* it is cut, unsure or unknown */
	LACKS_BINARY = 1 << 1,	/* a frame's file is gone, or is another build */
	LACKS_SYMBOLS = 1 << 2, /* a frame lies in a stripped module of the program's */
};

/* For a stack that the selector has been asked about. */
unsigned selector_lacks(const struct selector *selector, uint32_t stack);

#endif
