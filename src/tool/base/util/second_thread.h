/* SPDX-License-Identifier: MIT */
/* Starts an optional worker thread. If none starts, the caller does the work itself. */
#ifndef TOOL_BASE_UTIL_SECOND_THREAD_H
#define TOOL_BASE_UTIL_SECOND_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* The thread blocks all signals. Returns false with only one CPU, or if pthread_create fails. */
bool second_thread_start(pthread_t *ret, void *(*run)(void *data), void *data);

#endif
