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

/* The numbers start over, as in a forked child, from a table with no room. Older shapes then go. */
static ALWAYS_INLINE const void *owner_of(const struct stack_numbers *numbers)
{
	static uintptr_t generation;

	if (unlikely(!load_acquire(&numbers->table)->mask))
		__atomic_fetch_add(&generation, (uintptr_t) HASH_KEY_0, __ATOMIC_RELAXED);
	return (const void *) ((uintptr_t) numbers + load_relaxed(&generation));
}

/* For when the stack has no shape, or the trace lacks one of its modules. */
static NOINLINE uint64_t number_slowly(struct workspace *workspace, const struct shape_query *query,
				       const struct stack_numbers *numbers, bool is_recognized)
{
	struct stack_lookup *lookup = &workspace->lookup;
	const struct stack *stack = &lookup->stack;
	uint64_t id, number;

	if (!is_recognized)
		stack_lookup_capture(lookup, query, &numbers->options);
	if (walk_has_transient_code(stack->walk))
		module_events_describe(stack, &workspace->path_buffer);
	if (is_recognized)
		return lookup->value;
	id = id_of(stack);
	number = known_number(numbers, id)
			 ?: numbers->define(id, stack->frames, stack->count, stack->end);
	/* Whoever finds the number in a shape also sees its definition. */
	__atomic_thread_fence(__ATOMIC_RELEASE);
	if (number)
		stack_lookup_keep(lookup, query, &numbers->options, number);
	return number;
}

/* A shape holds the number itself, since looking up an id would miss the processor's caches. */
EXPORT uint64_t lttng_ust_callstack_private_number(uintptr_t ip,
						   const struct stack_numbers *numbers)
{
	ARCH_FRAME_HERE(start);
	const struct shape_query query = { start, ip, owner_of(numbers) };
	struct hold hold;
	struct workspace *workspace = workspace_acquire(&hold);
	struct stack_lookup *lookup;
	bool is_recognized;
	uint64_t number;

	if (unlikely(!workspace))
		return 0;
	lookup = &workspace->lookup;
	is_recognized = stack_lookup_recognize(lookup, &query, &numbers->options);
	if (likely(is_recognized &&
		   module_events_are_sent(lookup->stack.walk, NULL, &workspace->last_told)))
		number = lookup->value;
	else
		number = number_slowly(workspace, &query, numbers, is_recognized);
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	workspace_release(workspace);
	return number;
}
