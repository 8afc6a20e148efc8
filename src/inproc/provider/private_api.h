/*
 * What the provider offers to our other libraries. They are released together, so any of it may
 * change. All of it is async-signal-safe.
 */
#ifndef INPROC_PROVIDER_PRIVATE_API_H
#define INPROC_PROVIDER_PRIVATE_API_H

#include <stddef.h>
#include <stdint.h>

/* For a child that was made without atfork handlers. A second call does no harm. */
void lttng_ust_callstack_private_forked(void);

/* The mappings in which words from the program's stacks and registers may remain. */
void lttng_ust_callstack_private_visit_memory(void (*visit)(uintptr_t start, size_t size));

struct page_part {
	uintptr_t start, end;
};

/* What a module's writable segments take of a page. All of it, if they take none or in doubt. */
struct page_part lttng_ust_callstack_private_data_in(uintptr_t page, size_t page_size);

#endif
