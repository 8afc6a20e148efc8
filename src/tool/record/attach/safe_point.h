/* SPDX-License-Identifier: MIT */
/* Finds a thread that can call the loader and the allocator without meeting itself there. */
#ifndef TOOL_RECORD_ATTACH_SAFE_POINT_H
#define TOOL_RECORD_ATTACH_SAFE_POINT_H

#include "tool/base/system/proc_files.h"
#include "tool/record/attach/held_thread.h"

/*
 * Looks at each thread once, at those that wait first. Returns whether it holds one. Threads with
 * children are best spared: the kernel gives a held thread's SIGCHLD to another, even if it is
 * ignored, and an epoll_wait there fails. The thread has that much room on its stack.
 */
bool safe_point_find(const struct remote_symbols *symbols, bool spares_parents, size_t room,
		     struct held_thread *ret);

/* A name for the system call in which the thread was stopped. It is empty if there is none. */
const char *thread_blocking_call(const struct remote_symbols *symbols,
				 const struct held_thread *thread);

bool thread_is_alive(pid_t id);

/* The pids of the thread's own children. */
struct proc_text thread_children(pid_t id);

/* Without stopping it: whether it is in a system call that would come back short if we did. */
bool thread_seems_to_write(pid_t id);

#endif
