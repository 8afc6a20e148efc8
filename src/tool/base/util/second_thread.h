/* SPDX-License-Identifier: MIT */
/* Starts a thread that only makes the tool faster, so that the caller can do without it. */
#ifndef TOOL_BASE_UTIL_SECOND_THREAD_H
#define TOOL_BASE_UTIL_SECOND_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* The thread takes no signals. Returns false if there is one processor, or no thread to be had. */
bool second_thread_start(pthread_t *ret, void *(*run)(void *data), void *data);

#endif
