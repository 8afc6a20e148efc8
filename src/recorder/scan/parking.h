/* SPDX-License-Identifier: MIT */
/*
 * Stops ("parks") the other threads of an exiting process for the scan. Each thread gets a signal
 * whose handler never returns, so its registers are in the signal frame, where the scan reads them.
 */
#ifndef RECORDER_SCAN_PARKING_H
#define RECORDER_SCAN_PARKING_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

/* This structure lies on the stack of the thread that it describes. */
struct parked_thread {
	const struct parked_thread *next;
	long tid;
	uintptr_t descriptor;
	uintptr_t lowest_in_use; /* the lowest live address of its stack, or 0 if all may be live */
	uintptr_t signal_stack;
	const ucontext_t *context; /* NULL for the thread that scans */
};

/* Fills in the structure for the calling thread. */
void parking_describe(struct parked_thread *thread, uintptr_t lowest_in_use);

/* Parks all other threads, and links them to self. Returns false if a thread did not stop. */
bool parking_stop_others(struct parked_thread *self);

#endif
