/* SPDX-License-Identifier: MIT */
/*
 * The interface through which the hooks emit events. It has two implementations. The recorder
 * library writes records to the pool (recorder/pool), and the preload library fires tracepoints
 * (recorder/tracepoints). The functions that emit events are async-signal-safe, and preserve errno.
 */
#ifndef RECORDER_OUTPUT_OUTPUT_H
#define RECORDER_OUTPUT_OUTPUT_H

#include <ucontext.h>

#include "common/format/process_events.h"
#include "protocol/events/heap_call.h"
#include "protocol/events/recorded_events.h"
#include "recorder/output/write_gate.h"

extern HIDDEN const bool output_fires_tracepoints;

/*
 * The arguments are the members of a struct heap_call. In this header, caller is always the hook's
 * return address, which becomes the first frame of the event's stack.
 */
void output_allocation(enum heap_event event, uintptr_t block, uintptr_t size, uintptr_t extra,
		       int error, void *caller);
void output_free(enum heap_event event, uintptr_t block, void *caller);

/*
 * Whether events of this type are recorded. A hook checks this to skip work on an unwanted event.
 */
bool output_wants(enum recorded_type type);

/*
 * Emits any event that has no function of its own here: those of threads, mappings, time, file
 * descriptors and the scan, and the free of a sampled block.
 */
void output_event(const struct recorded_event *event, void *caller);

#define OUTPUT_NUMBERS(type_, caller, ...) \
	output_event(&(struct recorded_event){ .type = (type_), .numbers = { __VA_ARGS__ } }, \
		     caller)

/*
 * Writes a draft: an event that is needed only if its thread stays blocked, namely the beginning of
 * a wait. Returns a handle for the next two functions.
 *
 * In the pool, a draft is a normal record. It reaches the trace with the packer's next sweep unless
 * it is withdrawn first, even if the process is killed. With tracepoints, a draft only stores the
 * stack, and nothing is emitted until the draft is published.
 */
uint64_t output_draft_event(const struct recorded_event *event, void *caller);
/* Cancels a draft of the calling thread. Returns false if the draft is in the trace or will be. */
bool output_withdraw_draft(uint64_t draft);
/*
 * Makes sure that a draft reaches the trace. Any thread may call this. With tracepoints it emits
 * the given event with the draft's stack. The pool has the draft already.
 */
void output_publish_draft(uint64_t draft, const struct recorded_event *event);

/*
 * Call this once, as the library starts. when_ready, unless it is NULL, is called as soon as events
 * can be emitted.
 */
void output_start(void (*when_ready)(void));

/*
 * Emits the process event of a new program, or of a process that joins a recording. Returns false
 * if no session receives it.
 */
bool output_begin_process(void);

/*
 * In a forked child, call the first function as soon as the fork is noticed, and the second once
 * lttng-ust has registered the child.
 */
void output_begin_child(void);
void output_settle_child(void);

/*
 * Emits the end event. If the process goes on after all, as when an exec fails,
 * output_resume_process cancels that end.
 */
void output_end_process(enum process_ending ending);
void output_resume_process(void);

/* Call this last in exit, when no destructor is left to run. */
void output_finish(void);

/*
 * Does the work of a thread's first event in advance, because that work takes a lock. Call it
 * before the thread's first CPU sample or fork, at either of which the lock may be held.
 */
void output_prepare_thread(void);

/* Whether a signal handler that has interrupted this context may safely emit an event. */
bool output_may_interrupt(const ucontext_t *context);

/* Drops the cached unwind rules. Call it when generated code has changed. */
void output_forget_code(void);

/*
 * Visits our mappings that may hold copies of words from the program's stacks and registers. The
 * scan must not take those words for the program's pointers.
 */
void output_visit_memory(void (*visit)(uintptr_t start, size_t size));

#endif
