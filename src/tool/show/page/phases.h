/* SPDX-License-Identifier: MIT */
/*
 * The user picks the two tracepoints of --between in the page, so the page must know for every pair
 * whether an event lies between them. A phase is that answer: a string with a digit for each
 * ordered pair, which is 1 while the thread is between the two.
 */
#ifndef TOOL_SHOW_PAGE_PHASES_H
#define TOOL_SHOW_PAGE_PHASES_H

#include "tool/model/stack_table.h"

typedef VECTOR(uint32_t) name_list;

struct thread_phase {
	uint32_t number;  /* in the pool of phases; 0 before the thread's first tracepoint */
	uint32_t *depths; /* for each pair, how many of its stretches are open; or NULL */
};

/* Moves the thread past a tracepoint. A name that is not among the tracepoints changes nothing. */
void phase_advance(struct thread_phase *phase, struct string_pool *phases,
		   const name_list *tracepoints, uint32_t name);

#endif
