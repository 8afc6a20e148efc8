/* SPDX-License-Identifier: MIT */
/*
 * Finds a thread at a safe point: outside the loader and the allocator, so that it can call them.
 */
#ifndef TOOL_RECORD_ATTACH_SAFE_POINT_H
#define TOOL_RECORD_ATTACH_SAFE_POINT_H

#include "tool/base/system/proc_files.h"
#include "tool/record/attach/held_thread.h"

/*
 * Tries each thread once, waiting ones first, and returns whether it holds one that has room bytes
 * of stack left. spares_parents skips threads that have children: the kernel gives a held thread's
 * SIGCHLD to another thread, even if it is ignored, and an epoll_wait there fails.
 */
bool safe_point_find(const struct remote_symbols *symbols, bool spares_parents, size_t room,
		     struct held_thread *ret);

/* A name for the system call in which the thread was stopped. It is empty if there is none. */
const char *thread_blocking_call(const struct remote_symbols *symbols,
				 const struct held_thread *thread);

bool thread_is_alive(pid_t id);

/* The pids of the thread's own children. */
struct proc_text thread_children(pid_t id);

/* Whether the thread is in a system call that a stop would cut short, such as write. */
bool thread_seems_to_write(pid_t id);

#endif
