/* SPDX-License-Identifier: MIT */
/*
 * Keeps lttng-ust's descriptors and the program's apart. A program that is not traced may close any
 * descriptor, and a shell's "exec 3>file" may take any low number.
 */
#ifndef RECORDER_UST_LTTNG_DESCRIPTORS_H
#define RECORDER_UST_LTTNG_DESCRIPTORS_H

#include <stdbool.h>
#include <stdint.h>

enum {
	LTTNG_LOWEST_DESCRIPTOR = 512,
	/* It takes two for each CPU and channel, and the kernel gives out the lowest free ones. */
	LTTNG_HIGHEST_DESCRIPTOR = 4095,
};

/* The low numbers that were free. An end of 0 is none. */
struct descriptor_reserve {
	int end;
	uint64_t own_limits[2]; /* soft and hard, if we have raised the first; or else zeroes */
	bool is_ours[LTTNG_LOWEST_DESCRIPTOR];
};

/*
 * Between these two, what lttng-ust opens gets a high number, which may be above the program's
 * limit. The program has no other thread.
 */
void lttng_descriptors_reserve(struct descriptor_reserve *reserve);
void lttng_descriptors_release(const struct descriptor_reserve *reserve);

/* Whether the limit on descriptors may be why lttng-ust has not joined a session. */
bool lttng_descriptors_are_short(void);

/* Whether it is so low that no session could be joined. */
bool lttng_descriptors_are_hopeless(void);

bool lttng_descriptors_are_guarded(void);

/* Whether it is one of lttng-ust's. Outside the process that it started in, that may not be known.
 */
bool lttng_descriptors_hold(int descriptor, bool is_first_process);

/* As close does, but it fails with EBADF for one of lttng-ust's. caller is the hook's. */
int lttng_descriptors_close(int descriptor, int (*real_close)(int), const void *caller);

#endif
