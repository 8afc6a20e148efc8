/*
 * Small numbers for one process's stacks. It is only a cache: a stack that a race has kept out of
 * it is defined again, under another number.
 */
#ifndef INPROC_PROVIDER_STACK_NUMBERS_H
#define INPROC_PROVIDER_STACK_NUMBERS_H

#include <stddef.h>
#include <stdint.h>

#include "common/base/compiler.h"
#include "common/format/context_name.h"
#include "common/format/stack_text.h"

struct stack_number_table {
	size_t mask;
	size_t count;
	struct numbered_stack {
		uint64_t id;
		uint64_t number; /* 0 until the id's definition has been written */
	} entries[];
};

struct stack_numbers {
	struct context_options options;
	struct stack_number_table
		*table; /* never full or unmapped; a mask of 0 starts the numbers over */
	/* Returns the new number, or 0. The frames are innermost first. */
	uint64_t (*define)(uint64_t id, const uintptr_t *frames, unsigned count,
			   enum stack_end end);
};

/* The entry that has the id, or else the empty one where it belongs. */
static ALWAYS_INLINE struct numbered_stack *stack_number_entry(struct stack_number_table *table,
							       uint64_t id)
{
	for (size_t at = id;; at++) {
		struct numbered_stack *entry = &table->entries[at & table->mask];
		uint64_t found = load_relaxed(&entry->id);

		if (likely(found == id) || !found)
			return entry;
	}
}

/*
 * The number of the stack whose first frame is the return address ip, or 0 if there is no memory.
 * It sends the module events that the stack needs. numbers must stay in place. This is the
 * provider's, and as private as private_api.h.
 */
uint64_t lttng_ust_callstack_private_number(uintptr_t ip, const struct stack_numbers *numbers);

#endif
