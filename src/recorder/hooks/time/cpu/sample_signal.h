/* SPDX-License-Identifier: MIT */
/*
 * CPU samples and page faults arrive as signal 32, which glibc reserves for pthread_cancel. A
 * program cannot handle, block or wait for that signal through libc. So the program's own signals
 * are unaffected, and a thread that blocks them all is still sampled.
 */
#ifndef RECORDER_HOOKS_TIME_CPU_SAMPLE_SIGNAL_H
#define RECORDER_HOOKS_TIME_CPU_SAMPLE_SIGNAL_H

#include <signal.h>

#include "recorder/rebind/rebind.h"

enum {
	SAMPLE_SIGNAL = __SIGRTMIN,
	/* The stack space that a sample needs in the pool, below the kernel's signal frame. */
	ROOM_FOR_POOL = 3 << 10,
	MORE_ROOM_FOR_LIBUNWIND = 6 << 10,
};

void sample_signal_hook(struct dynamic_module *libc);

/* The handlers are tried in this order. */
enum sample_kind {
	SAMPLE_OF_FAULT,
	SAMPLE_OF_CPU,
	SAMPLE_KIND_COUNT
};

/*
 * It runs on the thread's alternate stack, with all signals blocked. It returns whether the signal
 * was of its kind.
 */
typedef bool sample_handler(int code, ucontext_t *context);

/* Installs a handler. It is never removed, because a signal may still be pending. */
bool sample_signal_handle(enum sample_kind kind, sample_handler *handler);

/* The address of the instruction that the signal has interrupted, or 0 if that is not known. */
uintptr_t sample_signal_instruction(const ucontext_t *context);

/*
 * Whether a handler has this much of the alternate stack left. The program's own alternate stack
 * may be too small, or may have changed without passing our hook.
 */
static ALWAYS_INLINE bool sample_signal_has_room(const ucontext_t *context, size_t needed)
{
	const size_t room = (char *) __builtin_frame_address(0) - (char *) context->uc_stack.ss_sp;

	return room < context->uc_stack.ss_size && room >= needed;
}

/* Reinstalls our handler if glibc has replaced it. Ours forwards cancellations to glibc's. */
bool sample_signal_reclaim(void);

/* Discards this thread's pending sample signals, which would kill the new program after an exec. */
void sample_signal_discard(void);

#endif
