/* SPDX-License-Identifier: MIT */
/*
 * Steps aside for a program that is built with a sanitizer. A sanitizer's runtime must start first
 * and own the heap, so we exec such a program again without our libraries. Until that exec, the
 * sanitizer's wrappers of libc's functions are not ready, and we must call none of them.
 */
#ifndef RECORDER_PRELOAD_SANITIZER_H
#define RECORDER_PRELOAD_SANITIZER_H

#include <stdbool.h>

bool sanitizer_is_present(void);

/* Returns only if the exec fails. */
void sanitizer_run_without_tracer(char **arguments, char **environment);

#endif
