/* SPDX-License-Identifier: MIT */
/* Finds the process's allocators, including those loaded later, and hooks their functions. */
#ifndef RECORDER_HOOKS_HEAP_ALLOCATORS_H
#define RECORDER_HOOKS_HEAP_ALLOCATORS_H

#include "recorder/rebind/rebind.h"

/*
 * Changes the definitions. Call rebind_references afterwards, for references that are already
 * bound.
 */
void allocators_hook(void);

/*
 * Makes the loader's calls of free bypass LTTng's libc wrapper. Call it before starting that
 * wrapper early. glibc 2.31 then reallocates the wrapper's thread-local variables, and calls the
 * wrapper's free to do so. That free needs the same variables, which would recurse without end.
 */
void allocators_lead_loader_past_wrapper(void);

/* Callbacks for dynamic_modules_visit. They hook the mmap family, and brk and sbrk. */
void mapping_hooks_install(struct dynamic_module *module, void *unused);
void break_hooks_install(struct dynamic_module *module, void *unused);

#endif
