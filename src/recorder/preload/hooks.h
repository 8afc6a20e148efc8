/* SPDX-License-Identifier: MIT */
/* Puts our hooks in place. None is ever taken out again. */
#ifndef RECORDER_PRELOAD_HOOKS_H
#define RECORDER_PRELOAD_HOOKS_H

#include <stdbool.h>

/* The first allocation starts the allocator, whose mappings a scan must know. Call it before. */
void hooks_install_for_scan(void);

/* Whether the recording needs any that are not there yet. */
bool hooks_are_missing(void);

/* Adds those. No other thread may be loading a library meanwhile. */
void hooks_install(void);

#endif
