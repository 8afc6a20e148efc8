/* SPDX-License-Identifier: MIT */
/*
 * Hides the frames inside the C++ standard library. For a call into the library, only the function
 * that the program called is kept. Even that is hidden if it only passes the call on, as a
 * std::function does.
 */
#ifndef TOOL_ANALYSE_SELECT_FOLDING_H
#define TOOL_ANALYSE_SELECT_FOLDING_H

#include "tool/model/stack_table.h"

enum folding {
	FOLDS_NEVER = 1,
	FOLDS_INTO_LIBRARY,
	FOLDS_ALWAYS,
};

enum folding folding_of(const struct place *place);

static inline bool is_folded_into(enum folding callee, enum folding caller)
{
	return callee == FOLDS_ALWAYS || (callee == FOLDS_INTO_LIBRARY && caller != FOLDS_NEVER);
}

typedef void place_visitor(void *data, const struct place *place);

/* Visits up to `most` places, innermost first. Returns how the visited part of the stack ends. */
enum stack_root visit_places(struct stack_table *stacks, uint32_t stack, size_t most, bool folds,
			     place_visitor *visit, void *data);

#endif
