/* SPDX-License-Identifier: MIT */
/*
 * Keeps lttng-ust's file descriptors apart from the program's. A program that does not expect to be
 * traced may close every descriptor, and a shell's "exec 3>file" may overwrite any low number. So
 * we move lttng-ust's descriptors to high numbers, and refuse to close them.
 */
#ifndef RECORDER_UST_LTTNG_DESCRIPTORS_H
#define RECORDER_UST_LTTNG_DESCRIPTORS_H

#include <stdbool.h>
#include <stdint.h>

enum {
	LTTNG_LOWEST_DESCRIPTOR = 512,
	/* lttng-ust takes two for each CPU and channel, and gets the lowest free numbers. */
	LTTNG_HIGHEST_DESCRIPTOR = 4095,
};

/*
 * The low descriptor numbers that we hold open while lttng-ust starts. If end is 0, there are none.
 */
struct descriptor_reserve {
	int end;
	uint64_t own_limits[2]; /* the old soft and hard limits if we raised one, or 0 */
	bool is_ours[LTTNG_LOWEST_DESCRIPTOR];
};

/*
 * Between these two calls, all low numbers are taken, so lttng-ust gets high ones. Those may be
 * above the program's RLIMIT_NOFILE. The program must have no other thread.
 */
void lttng_descriptors_reserve(struct descriptor_reserve *reserve);
void lttng_descriptors_release(const struct descriptor_reserve *reserve);

/* Whether RLIMIT_NOFILE is low enough to explain why lttng-ust has not joined a session. */
bool lttng_descriptors_are_short(void);

/* Whether RLIMIT_NOFILE is so low that lttng-ust cannot join any session. */
bool lttng_descriptors_are_hopeless(void);

bool lttng_descriptors_are_guarded(void);

/*
 * Whether the descriptor belongs to lttng-ust. In a forked child, where is_first_process is false,
 * this may be impossible to check, and the result is then false.
 */
bool lttng_descriptors_hold(int descriptor, bool is_first_process);

/* Like close, but fails with EBADF for lttng-ust's descriptors. caller is the hook's caller. */
int lttng_descriptors_close(int descriptor, int (*real_close)(int), const void *caller);

#endif
