/* SPDX-License-Identifier: MIT */
/* Installs the groups of hooks that the recording needs. A hook is never removed again. */
#ifndef RECORDER_PRELOAD_HOOKS_H
#define RECORDER_PRELOAD_HOOKS_H

#include <stdbool.h>

/*
 * Call this before the first allocation. That starts the allocator, and the scan must see the
 * mappings that the allocator makes.
 */
void hooks_install_for_scan(void);

/* Whether the recording needs any hooks that are not installed yet. */
bool hooks_are_missing(void);

/* Installs the missing hooks. No other thread may be loading a library meanwhile. */
void hooks_install(void);

#endif
