/* SPDX-License-Identifier: MIT */
/*
 * How much stack a held thread has left. From glibc 2.42 on, /proc/PID/maps does not show the guard
 * pages, so the bounds come from glibc's thread descriptor.
 */
#ifndef TOOL_RECORD_ATTACH_STACK_ROOM_H
#define TOOL_RECORD_ATTACH_STACK_ROOM_H

#include "tool/record/attach/held_thread.h"

/* False if it is on a stack whose bounds we do not know, such as a fiber's. */
bool thread_has_stack_room(const struct held_thread *thread, size_t size);

/* Whether libc has created the thread, which then has thread-local variables of its own. */
bool thread_is_libcs(const struct held_thread *thread, pid_t pid);

#endif
