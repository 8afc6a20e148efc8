/* SPDX-License-Identifier: MIT */
/* Stops the other threads of a process that is ending, for good, with their registers in memory. */
#ifndef RECORDER_SCAN_PARKING_H
#define RECORDER_SCAN_PARKING_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

/* It lies on its thread's stack. */
struct parked_thread {
	const struct parked_thread *next;
	long tid;
	uintptr_t descriptor;
	uintptr_t lowest_in_use; /* of the stack that it was on; 0 if all of it may be */
	uintptr_t signal_stack;
	const ucontext_t *context; /* NULL for the thread that scans */
};

/* Fills in the calling thread. */
void parking_describe(struct parked_thread *thread, uintptr_t lowest_in_use);

/* Links the others to self. Returns false if one did not stop. */
bool parking_stop_others(struct parked_thread *self);

#endif
