/* SPDX-License-Identifier: MIT */
/*
 * Where the hooks' events go. Each of our two libraries of hooks defines these functions: the
 * recorder writes to the pool (recorder/pool), and the preload library fires tracepoints
 * (recorder/tracepoints). Those that record are async-signal-safe, and leave errno alone.
 */
#ifndef RECORDER_OUTPUT_OUTPUT_H
#define RECORDER_OUTPUT_OUTPUT_H

#include <ucontext.h>

#include "common/format/process_events.h"
#include "protocol/events/heap_call.h"
#include "protocol/events/recorded_events.h"
#include "recorder/output/write_gate.h"

extern HIDDEN const bool output_fires_tracepoints;

/* The stack begins at the return address caller. The arguments are those of a struct heap_call. */
void output_allocation(enum heap_event event, uintptr_t block, uintptr_t size, uintptr_t extra,
		       int error, void *caller);
void output_free(enum heap_event event, uintptr_t block, void *caller);

/* For a hook that would have work to do before it could call output_event. */
bool output_wants(enum recorded_type type);

/* For the events of threads, mappings, time and the scan, and for the free of a sample. */
void output_event(const struct recorded_event *event, void *caller);

#define OUTPUT_NUMBERS(type_, caller, ...) \
	output_event(&(struct recorded_event){ .type = (type_), .numbers = { __VA_ARGS__ } }, \
		     caller)

/*
 * For an event that is needed only if its thread stays where it is: the beginning of a wait. A
 * draft in the pool goes into the trace with the packer's next sweep, even if the process is
 * killed. A draft of a tracepoint is only a stack that is kept.
 */
uint64_t output_draft_event(const struct recorded_event *event, void *caller);
/* For the thread that made the draft. Returns false if it is in the trace, or is going to be. */
bool output_withdraw_draft(uint64_t draft);
/* For any thread. If the event is written only now, it is this one, with the draft's stack. */
void output_publish_draft(uint64_t draft, const struct recorded_event *event);

/* Call it once, as the library starts. It calls back, unless given NULL, as soon as events can be
 * written. */
void output_start(void (*when_ready)(void));

/* For a new program, and for one that joins a recording. Returns false if nothing listens. */
bool output_begin_process(void);

/* For a forked child: the first as soon as it is noticed, the second once lttng-ust knows of it. */
void output_begin_child(void);
void output_settle_child(void);

/* An end that does not come about, as when an exec fails, is taken back by resuming. */
void output_end_process(enum process_ending ending);
void output_resume_process(void);

/* Call it last in exit, when no destructor is left to run. */
void output_finish(void);

/* Call it before a thread's first CPU sample or fork, at either of which it may hold a lock. */
void output_prepare_thread(void);

/* Whether a signal handler may record, having interrupted this. */
bool output_may_interrupt(const ucontext_t *context);

/* For when generated code has changed, so that nothing learnt of the old code is used again. */
void output_forget_code(void);

/* The mappings in which words from the program's stacks and registers may remain. */
void output_visit_memory(void (*visit)(uintptr_t start, size_t size));

#endif
