/* SPDX-License-Identifier: MIT */
/* Foresees whether a filter of system calls would kill the program for a call that the tracer
 * makes. */
#ifndef RECORDER_HOOKS_SECCOMP_SECCOMP_H
#define RECORDER_HOOKS_SECCOMP_SECCOMP_H

#include <linux/filter.h>
#include <stdbool.h>

/* Call it before the filter is installed. NULL stands for the strict mode. */
void seccomp_consider(const struct sock_fprog *filter);

/* Whether the tracer could not start in a program that this process runs. */
bool seccomp_bars_start(void);

/* Whether lttng-ust could not start again in a forked child. */
bool seccomp_bars_lttng(void);

bool seccomp_bars_scan(void);

/* Whether it may kill for reading a directory. */
bool seccomp_bars_listing(void);

/* Whether it may kill for what we do about mlockall, or for asking who the process's user is. */
bool seccomp_bars_locking(void);
bool seccomp_bars_user_change(void);

/* Whether this is a vforked child with a filter of its own that bars a start. It asks no kernel. */
bool seccomp_bars_vforked_child(void);

#endif
