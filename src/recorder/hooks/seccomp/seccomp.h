/* SPDX-License-Identifier: MIT */
/*
 * Protects a program that installs a seccomp filter from being killed for one of the tracer's
 * system calls. Before the filter is installed, we interpret it for each system call that we may
 * make. If a call could be fatal, the feature that needs it is turned off, or recording stops.
 */
#ifndef RECORDER_HOOKS_SECCOMP_SECCOMP_H
#define RECORDER_HOOKS_SECCOMP_SECCOMP_H

#include <linux/filter.h>
#include <stdbool.h>

/* Call this before the filter is installed. NULL stands for strict mode. */
void seccomp_consider(const struct sock_fprog *filter);

/* Whether a filter would keep the tracer from starting in a program that this process execs. */
bool seccomp_bars_start(void);

/* Whether a filter would keep lttng-ust from restarting in a forked child. */
bool seccomp_bars_lttng(void);

bool seccomp_bars_scan(void);

/* Whether a filter may kill the process for reading a directory. */
bool seccomp_bars_listing(void);

/* Whether a filter may kill the process for the calls of our mlockall hook, or for getresuid. */
bool seccomp_bars_locking(void);
bool seccomp_bars_user_change(void);

/*
 * Whether this is a vforked child whose own filter keeps the tracer from starting. This makes no
 * system call.
 */
bool seccomp_bars_vforked_child(void);

#endif
