/* SPDX-License-Identifier: MIT */
#include "stack/capture/stack_lookup.h"

#include <sys/param.h>

#include "stack/capture/ids.h"

_Static_assert(sizeof(((struct capturer *) NULL)->addresses) >= SHAPE_ROOM * sizeof(uintptr_t),
	       "a shape's frames go where a walk's do");

void stack_lookup_forget(struct stack_lookup *lookup)
{
	lookup->repeating_owner = NULL;
	lookup->shapes.walk.salt = 0;
	lookup->capturer.signal_stack_pages = (struct signal_stack_pages){ 0 };
}

/*
 * A walk loads one frame's rule after another, and walks are too rare for the rules to stay in the
 * processor's caches. But a new stack shares most of its frames with the previous stack, so the
 * rules of those frames can be prefetched all at once.
 */
static ALWAYS_INLINE void prefetch_rules(const struct stack_lookup *lookup)
{
	for (unsigned i = 0; i < lookup->shapes.walk.count; i++)
		__builtin_prefetch(word_cache_home(&rule_cache, lookup->capturer.addresses[i]));
}

void stack_lookup_capture(struct stack_lookup *lookup, const struct shape_query *query,
			  const struct context_options *options)
{
	lookup->repeating_owner = NULL;
	if (USES(SHORTCUT_RULE_PREFETCH))
		prefetch_rules(lookup);
	capture(&lookup->capturer, &query->start, query->ip, options, &lookup->stack);
	lookup->note = NULL;
	lookup->checksum = 0;
}

void stack_lookup_store(struct stack_lookup *lookup, const struct shape_query *query,
			const struct context_options *options, uint64_t value)
{
	const bool is_long_run = lookup->shapes.repeats >= LOOKUP_LONG_RUN;
	const struct stack *stack = &lookup->stack;

	lookup->shapes.repeats = 0;
	lookup->value = value;
	if (!NATIVE_WALKER || !USES(SHORTCUT_SHAPES) ||
	    !shape_store(&lookup->shapes, query, stack->walk,
			 MIN(stack->first + 1, CAPTURE_SLACK) + options->depth, stack->first,
			 value))
		return;
	lookup->note = shape_note(&lookup->shapes);
	lookup->checksum = lookup->shapes.checksum;
	if (is_long_run) {
		lookup->repeating_ip = query->ip;
		lookup->repeating_owner = query->owner;
	}
}

void stack_lookup_walk(struct stack_lookup *lookup, const struct shape_query *query,
		       const struct context_options *options)
{
	uint64_t id = 0;

	stack_lookup_capture(lookup, query, options);
	if (options->form == CONTEXT_FORM_ID) {
		id = id_of(&lookup->stack);
		id_prefetch(query->owner, id);
	}
	stack_lookup_store(lookup, query, options, id);
}
