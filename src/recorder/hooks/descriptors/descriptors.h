/* SPDX-License-Identifier: MIT */
/*
 * Records the opening and closing of file descriptors, for record --fds. The hooks miss the
 * descriptors that libc opens internally and those from direct system calls. So at exit, the hooks'
 * view is compared with /proc/PID/fd. These functions are async-signal-safe, and preserve errno.
 */
#ifndef RECORDER_HOOKS_DESCRIPTORS_DESCRIPTORS_H
#define RECORDER_HOOKS_DESCRIPTORS_DESCRIPTORS_H

#include <stdio.h>

#include "recorder/rebind/rebind.h"

/* blocking_opener_hooks are on calls that may also block, so they serve --waits as well. */
extern const struct hook descriptor_hooks[], blocking_opener_hooks[];

/*
 * If the recording wants descriptors, starts to record them, and emits those that are already open.
 */
void descriptors_start(void);
void descriptors_stop(void);
bool descriptors_are_on(void);

/* Emits the descriptors that the parent opened unseen as inherited, so the child is not blamed. */
void descriptors_begin_child(void);

/* Compares the hooks' view with /proc/PID/fd, and emits the differences. Call it at exit. */
void descriptors_check(void);

/* Returns -1 for a NULL stream, and for a stream in memory. */
int descriptor_of_stream(FILE *stream);

/* caller is the hook's return address. A negative descriptor, from a failed call, is ignored. */
void descriptors_note_open(int descriptor, void *caller);

/*
 * Call these before the close, since another thread may get the same number afterwards. The first
 * returns whether the descriptor was known to be open.
 */
bool descriptors_note_close(int descriptor, void *caller);
void descriptors_note_range(unsigned first, unsigned last, void *caller);

/* Call this after the close of a descriptor that was not known to be open. It reads errno. */
void descriptors_note_result(int descriptor, long result, void *caller);

/* Call this after a call through syscall(), to record any descriptors that the call has opened. */
void descriptors_note_system_call(long number, const long *arguments, long result, void *caller);

#endif
