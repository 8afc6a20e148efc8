/* SPDX-License-Identifier: MIT */
#include "tool/analyse/select/folding.h"

#include <fnmatch.h>
#include <string.h>

#include "tool/analyse/select/runtime_names.h"

enum folding folding_of(const struct place *place)
{
	const char *name = place->function->name;

	if (!strcmp(name, "execute_native_thread_routine"))
		return FOLDS_ALWAYS;
	if (!place_is_in_standard_library(place))
		return FOLDS_NEVER;
	/* Without debug information, such a frame is all that shows of a lambda inlined into it. */
	if (!place->file && (strstr(name, "{lambda") || strstr(name, "::$_")) &&
	    !fnmatch("@(*::_M_@(invoke|run)|*::__func<*|*::__thread_proxy*)", name, FNM_EXTMATCH))
		return FOLDS_NEVER;
	return is_runtime_name(INVOKING_FUNCTION, name) ? FOLDS_ALWAYS : FOLDS_INTO_LIBRARY;
}

/* The place after this one, which is one of the places of the stack's top. NULL at the root. */
static const struct place *caller_of(struct stack_table *stacks, uint32_t *stack,
				     const struct place *place)
{
	const place_list *places = place ? &stack_table_top(stacks, *stack)->places : NULL;

	if (place && place + 1 < places->items + places->count)
		return place + 1;
	if (place)
		*stack = call_tree_caller(&stacks->tree, *stack);
	return is_root(*stack) ? NULL
			       : stack_table_places(stacks, stack_table_top(stacks, *stack))->items;
}

enum stack_root visit_places(struct stack_table *stacks, uint32_t stack, size_t most, bool folds,
			     place_visitor *visit, void *data)
{
	const struct place *place = caller_of(stacks, &stack, NULL), *caller;

	for (; place; place = caller) {
		caller = caller_of(stacks, &stack, place);
		if (folds &&
		    is_folded_into(folding_of(place), caller ? folding_of(caller) : FOLDS_NEVER))
			continue;
		if (!most--)
			return ROOT_CUT;
		visit(data, place);
	}
	return stack;
}
