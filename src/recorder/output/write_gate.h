/* SPDX-License-Identifier: MIT */
/*
 * The write gate is a process-wide switch that every event of our hooks checks first. It has three
 * jobs:
 *
 * - It detects that the process is a newly forked child.
 * - It keeps other threads from recording once the process has begun to exit or exec.
 * - It counts the threads that are inside a tracepoint, so that exit and exec can wait for them.
 *   If a thread dies in the middle of an event, LTTng withholds that part of its buffer.
 */
#ifndef RECORDER_OUTPUT_WRITE_GATE_H
#define RECORDER_OUTPUT_WRITE_GATE_H

#include <stdbool.h>

#include "common/base/compiler.h"
#include "common/system/system.h"
#include "recorder/link/recording_link.h"

enum gate_position {
	GATE_FORKED, /* the kernel zeroes the gate in any forked child (MADV_WIPEONFORK) */
	GATE_OPEN,
	GATE_PAUSED, /* other threads wait */
	GATE_SHUT,   /* other threads' events are dropped */
	/* Permanent, and inherited by children: we record nothing and make no system calls. */
	GATE_STOPPED
};

extern HIDDEN struct gate {
	int position;
	struct {
		int count;
	} __attribute__((aligned(64))) inside[32];
} * gate;

/* Since glibc 2.32. */
extern char __libc_single_threaded __attribute__((weak));

static ALWAYS_INLINE bool is_single_threaded(void)
{
	return &__libc_single_threaded && __libc_single_threaded;
}

/* The gate starts as GATE_SHUT. after_fork is called in a forked child, before its first event. */
void write_gate_init(void (*after_fork)(void));

/*
 * Sets up a forked child, and does nothing if that is done or the process is no child. Pass
 * is_certain directly after a fork, for kernels that do not wipe the gate's page.
 */
void write_gate_notice_fork(bool is_certain);

/*
 * Closes the gate to all threads but the caller. Returns once the other threads have finished their
 * tracepoints, or after a second.
 */
void write_gate_close(enum gate_position position);
void write_gate_reopen(void);
void write_gate_stop(void);

bool write_gate_passes_slowly(void);

static inline bool write_gate_is_stopped(void)
{
	return load_relaxed(&gate->position) == GATE_STOPPED;
}

/* Whether this thread may record now. It blocks while the gate is paused. */
static ALWAYS_INLINE bool write_gate_passes(void)
{
	return (likely(load_relaxed(&gate->position) == GATE_OPEN) || write_gate_passes_slowly()) &&
	       likely(!recording_is_over());
}

extern HIDDEN THREAD_LOCAL bool holds_gate;
extern HIDDEN THREAD_LOCAL int own_events_inside;

static ALWAYS_INLINE int *write_gate_own_counter(void)
{
	return &gate->inside[((uintptr_t) &own_events_inside >> 12) * 0x9e3779b1U / 0x8000000 %
			     ARRAY_SIZE(gate->inside)]
			.count;
}

static ALWAYS_INLINE void write_gate_leave(void)
{
	__atomic_fetch_sub(write_gate_own_counter(), 1, __ATOMIC_RELEASE);
	own_events_inside--;
}

/* Call this before a tracepoint. If it returns true, call write_gate_leave afterwards. */
static ALWAYS_INLINE bool write_gate_enter(void)
{
	while (write_gate_passes()) {
		own_events_inside++;
		__atomic_fetch_add(write_gate_own_counter(), 1, __ATOMIC_SEQ_CST);
		if (likely(__atomic_load_n(&gate->position, __ATOMIC_SEQ_CST) == GATE_OPEN) ||
		    holds_gate || own_events_inside > 1)
			return true;
		write_gate_leave();
	}
	return false;
}

/*
 * Returns false in a vforked child, which shares its parent's memory, and once the gate is stopped.
 */
bool is_own_process(void);

#endif
