/* SPDX-License-Identifier: MIT */
/*
 * Which modules the trace has been told of. A module that can be unloaded is described just before
 * the first stack that passes through it, and again when it has replaced another or the period has
 * changed.
 */
#ifndef STACK_CAPTURE_TOLD_MODULES_H
#define STACK_CAPTURE_TOLD_MODULES_H

#include "stack/capture/capture.h"

struct module_teller {
	uint64_t period; /* any number; with a new one, every module is described again */
	struct scratch *path_buffer;
	/* An empty path says that the range holds no file any more. */
	void (*send)(const struct loaded_module *module, const char *path);
};

void told_modules_add_permanent(const struct module_teller *teller);

/* Describes the stack's other modules, unless that was done in this period. */
void told_modules_add(const struct stack *stack, const struct module_teller *teller);

/*
 * True only if told_modules_add has nothing to say of any stack within this walk. The caller keeps
 * *last_told from one walk to the next, for told_modules_are_as_last.
 */
bool told_modules_cover(const struct walk *walk, uint64_t period, uint64_t *last_told);

/* The same answer for a walk through the same modules as the last, and false for any other. */
static ALWAYS_INLINE bool told_modules_are_as_last(const struct walk *walk, uint64_t period,
						   uint64_t last_told)
{
	return last_told == (walk->modules_stamp ^ period) && walk->modules_stamp;
}

#endif
