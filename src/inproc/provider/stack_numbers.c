#include "inproc/provider/stack_numbers.h"

#include "inproc/arch/arch.h"
#include "inproc/provider/module_events.h"
#include "inproc/provider/thread_state.h"

static ALWAYS_INLINE uint64_t known_number(const struct stack_numbers *numbers, uint64_t id)
{
	const struct numbered_stack *entry = stack_number_entry(load_acquire(&numbers->table), id);
	uint64_t number = load_acquire(&entry->number);

	return load_relaxed(&entry->id) == id ? number : 0;
}

/* For when the trace lacks the stack's definition, or one of its modules. */
static NOINLINE uint64_t new_number(struct workspace *workspace, const struct shape_query *query,
				    const struct stack_numbers *numbers)
{
	struct stack_lookup *lookup = &workspace->lookup;

	if (!lookup->has_frames)
		stack_lookup_add_frames(lookup, query, &numbers->options);
	module_events_describe(&lookup->stack, &workspace->path_buffer);
	return known_number(numbers, lookup->id)
		       ?: numbers->define(lookup->id, lookup->stack.frames, lookup->stack.count,
					  lookup->stack.end);
}

EXPORT uint64_t lttng_ust_callstack_private_number(uintptr_t ip,
						   const struct stack_numbers *numbers)
{
	ARCH_FRAME_HERE(start);
	const struct shape_query query = { start, ip, numbers };
	struct hold hold;
	struct workspace *workspace = workspace_acquire(&hold);
	const struct walk *walk;
	uint64_t number;

	if (unlikely(!workspace))
		return 0;
	stack_lookup_find(&workspace->lookup, &query, &numbers->options, false);
	walk = workspace->lookup.stack.walk;
	number = known_number(numbers, workspace->lookup.id);
	if (unlikely(!number || ((walk->module_count || walk->has_unlisted_code) &&
				 !module_events_are_sent(walk, current_second()))))
		number = new_number(workspace, &query, numbers);
	workspace_release(workspace);
	return number;
}
