/* SPDX-License-Identifier: MIT */
/*
 * A sanitizer's runtime must be the first to start, and to own the heap. So such a program is run
 * again without us. Until then its wrappers of libc's functions are not ready, and none may be
 * called.
 */
#ifndef RECORDER_PRELOAD_SANITIZER_H
#define RECORDER_PRELOAD_SANITIZER_H

#include <stdbool.h>

bool sanitizer_is_present(void);

/* Returns only if it fails. */
void sanitizer_run_without_tracer(char **arguments, char **environment);

#endif
