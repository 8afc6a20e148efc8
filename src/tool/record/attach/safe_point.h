/* Finds a thread that can call the loader and the allocator without meeting itself there. */
#ifndef TOOL_RECORD_ATTACH_SAFE_POINT_H
#define TOOL_RECORD_ATTACH_SAFE_POINT_H

#include "tool/record/attach/held_thread.h"

/*
 * Looks at each thread once, at those that wait first. Returns whether it holds one. Threads with
 * children are best spared: the kernel gives a held thread's SIGCHLD to another, even if it is
 * ignored, and an epoll_wait there fails.
 */
bool safe_point_find(const struct landmarks *landmarks, bool spares_parents,
		     struct held_thread *ret);

#endif
