/* SPDX-License-Identifier: MIT */
/*
 * Tracks which modules have been described in the trace, and emits the missing module events
 * through a callback.
 *
 * A module that can be unloaded is described just before the first stack that passes through it. It
 * is described again when it has replaced another module, and once in each new period.
 */
#ifndef STACK_CAPTURE_TOLD_MODULES_H
#define STACK_CAPTURE_TOLD_MODULES_H

#include "stack/capture/capture.h"

/* How to emit module events. */
struct module_teller {
	uint64_t period; /* any number; when it changes, every module is described again */
	struct scratch *path_buffer;
	/* Emits one event. An empty path means that the range no longer holds a file. */
	void (*send)(const struct loaded_module *module, const char *path);
};

/* Describes all the modules that cannot be unloaded. */
void told_modules_add_permanent(const struct module_teller *teller);

/* Describes the stack's unloadable modules, except those already described in this period. */
void told_modules_add(const struct stack *stack, const struct module_teller *teller);

/*
 * Returns true only if told_modules_add would emit nothing for any stack taken from this walk.
 * *last_told caches the result for told_modules_are_as_last, so the caller must preserve it between
 * walks.
 */
bool told_modules_cover(const struct walk *walk, uint64_t period, uint64_t *last_told);

/*
 * The fast path of told_modules_cover. Returns true if the walk has the same modules and period as
 * the walk that set last_told. If it returns false, call told_modules_cover.
 */
static ALWAYS_INLINE bool told_modules_are_as_last(const struct walk *walk, uint64_t period,
						   uint64_t last_told)
{
	return last_told == (walk->modules_stamp ^ period) && walk->modules_stamp;
}

#endif
