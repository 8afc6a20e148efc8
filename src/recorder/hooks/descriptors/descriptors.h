/* SPDX-License-Identifier: MIT */
/*
 * Records the program's file descriptors, for record --fds. libc opens some by itself, and a
 * program may ask the kernel directly, so at the end what the hooks saw is checked against the
 * kernel's list. All of this is async-signal-safe, and leaves errno alone.
 */
#ifndef RECORDER_HOOKS_DESCRIPTORS_DESCRIPTORS_H
#define RECORDER_HOOKS_DESCRIPTORS_DESCRIPTORS_H

#include <stdio.h>

#include "recorder/rebind/rebind.h"

/* The second are calls that may block too, so they serve --waits as well. */
extern const struct hook descriptor_hooks[], blocking_opener_hooks[];

/* It does nothing unless the recording wants them. It tells of those that are open already. */
void descriptors_start(void);
void descriptors_stop(void);
bool descriptors_are_on(void);

/* So that what its parent had opened unseen is not taken for the child's own. */
void descriptors_begin_child(void);

/* Call it as the process ends. */
void descriptors_check(void);

/* -1 for a null stream, or one in memory. */
int descriptor_of_stream(FILE *stream);

/* The caller is the hook's. A negative descriptor is that of a call that has failed. */
void descriptors_note_open(int descriptor, void *caller);

/*
 * Call these before the descriptors are closed, since another thread may then get their numbers.
 * The first returns whether it was known to be open.
 */
bool descriptors_note_close(int descriptor, void *caller);
void descriptors_note_range(unsigned first, unsigned last, void *caller);

/* For a close of one that was not known to be open. It looks at errno. */
void descriptors_note_result(int descriptor, long result, void *caller);

/* For a call through syscall, once it has been made. */
void descriptors_note_system_call(long number, const long *arguments, long result, void *caller);

#endif
