/* SPDX-License-Identifier: MIT */
/* Finds the process's allocators, those that are loaded later too, and hooks their entry points. */
#ifndef RECORDER_HOOKS_HEAP_ALLOCATORS_H
#define RECORDER_HOOKS_HEAP_ALLOCATORS_H

#include "recorder/rebind/rebind.h"

/* Changes the definitions. References that are bound already are left to rebind_references. */
void allocators_hook(void);

/*
 * Call it before LTTng's libc wrapper is started early. glibc 2.31 then renews the wrapper's
 * thread-local variables and calls its free for that, which needs those variables, without end.
 */
void allocators_lead_loader_past_wrapper(void);

/* These are for dynamic_modules_visit. */
void mapping_hooks_install(struct dynamic_module *module, void *unused);
void break_hooks_install(struct dynamic_module *module, void *unused);

#endif
