/* SPDX-License-Identifier: MIT */
/*
 * Every event of our hooks passes here. The gate notices that the process is a new child, and keeps
 * other threads from recording once it has said that it ends. A thread that is ended in the middle
 * of an ordinary event makes LTTng withhold that part of its buffer, so exit and exec also wait for
 * the threads that are inside one.
 */
#ifndef RECORDER_OUTPUT_WRITE_GATE_H
#define RECORDER_OUTPUT_WRITE_GATE_H

#include <stdbool.h>

#include "common/base/compiler.h"
#include "common/system/system.h"
#include "recorder/link/recording_link.h"

enum gate_position {
	GATE_FORKED, /* the kernel zeroes it in a child, however that was made */
	GATE_OPEN,
	GATE_PAUSED, /* other threads wait */
	GATE_SHUT,   /* other threads' events are dropped */
	GATE_STOPPED /* for good, in children too: nothing is recorded, and no system call is made
		      */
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

/* The gate is shut at first. after_fork is called in a child before its first event. */
void write_gate_init(void (*after_fork)(void));

/* For a child. Does nothing the second time, unless it is certain that this is a new child. */
void write_gate_notice_fork(bool is_certain);

/* Returns once the other threads have left, or after a second. */
void write_gate_close(enum gate_position position);
void write_gate_reopen(void);
void write_gate_stop(void);

bool write_gate_passes_slowly(void);

static inline bool write_gate_is_stopped(void)
{
	return load_relaxed(&gate->position) == GATE_STOPPED;
}

/* Whether this thread may record now. It may wait. */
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

/* For an ordinary event. If it returns true, call write_gate_leave afterwards. */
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

/* Whether this is the process itself, and not a child that shares its memory after a vfork. */
bool is_own_process(void);

#endif
