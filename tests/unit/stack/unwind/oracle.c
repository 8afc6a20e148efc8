/* SPDX-License-Identifier: MIT */
#include "oracle.h"

#include <check.h>
#include <stdio.h>
#include <sys/param.h>
#include <unwind.h>

#include "stack/unwind/libunwind.h"

enum {
	MAX_OWN_FRAMES = 4
};

struct collector {
	struct oracle *oracle;
	uintptr_t first;
};

static _Unwind_Reason_Code collect(struct _Unwind_Context *context, void *data)
{
	struct collector *collector = data;
	struct oracle *oracle = collector->oracle;
	int is_interrupted = 0;
	uintptr_t address = _Unwind_GetIPInfo(context, &is_interrupted);

	if (oracle->count == 0 && address != collector->first)
		return _URC_NO_REASON;
	if (is_interrupted)
		oracle->addresses[oracle->count - 1] = STACK_ADDRESS_SIGNAL;
	/* libgcc gives the outermost frame a caller at 0. */
	oracle->is_complete = !address;
	if (address)
		oracle->addresses[oracle->count++] = address;
	return oracle->count < ORACLE_CAPACITY ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void oracle_take(struct oracle *oracle, uintptr_t first)
{
	oracle->count = 0;
	_Unwind_Backtrace(collect, &(struct collector){ oracle, first });
	if (oracle->count == 0 || oracle->count == ORACLE_CAPACITY)
		ck_abort_msg("libgcc found %u frames", oracle->count);
}

static const char *find_fault(const struct oracle *oracle, const struct walk *walk, unsigned limit,
			      unsigned own)
{
	unsigned known = own + oracle->count;

	if (own == MAX_OWN_FRAMES)
		return "the first frame is missing";
	for (unsigned i = own; i < MIN(walk->count, known); i++) {
		if (walk->addresses[i] != oracle->addresses[i - own])
			return "a frame differs";
	}
	if (walk->count < MIN(limit, known))
		return "it stops early";
	if (!oracle->is_complete && walk->count > known)
		return walk->first_guess == known - 1 ? NULL : "a guess is not marked where it is";
	if (!oracle->is_complete && walk->count == known)
		return walk->end == WALK_COMPLETE ? "it claims to be complete" : NULL;
	if (walk->count > known)
		return "it goes past the outermost frame";
	if (walk->first_guess != WALK_NEVER)
		return "it guesses without need";
	return walk->end == (walk->count == known ? WALK_COMPLETE : WALK_OPEN) ? NULL
									       : "its end is wrong";
}

void oracle_check(const struct oracle *oracle, const struct walk *walk, unsigned limit,
		  unsigned round)
{
	unsigned own = 0;
	const char *fault;

	while (own < MIN(walk->count, MAX_OWN_FRAMES) &&
	       walk->addresses[own] != oracle->addresses[0])
		own++;
	/*
	 * Assert only on failure, because the Check library makes a system call for each assertion
	 * that passes.
	 */
	fault = find_fault(oracle, walk, limit, own);
	if (!fault)
		return;
	fprintf(stderr, "frame             libgcc               ours\n");
	for (unsigned i = 0; i < oracle->count || own + i < walk->count; i++)
		fprintf(stderr, "%5u %#18zx %#18zx\n", own + i,
			i < oracle->count ? (size_t) oracle->addresses[i] : 0,
			own + i < walk->count ? (size_t) walk->addresses[own + i] : 0);
	ck_abort_msg("round %u, limit %u, end %d, first guess %u: %s", round, limit, walk->end,
		     walk->first_guess, fault);
}

void walk_plainly(struct walk *walk, uintptr_t *addresses, const struct frame_state *start,
		  unsigned limit)
{
	*walk = (struct walk){ .addresses = addresses };
	walk_reset(walk);
#if NATIVE_WALKER
	struct walker walker;

	walker_init(&walker, start, NULL);
	walk_advance(walk, &walker, limit);
#else
	(void) start;
	if (!libunwind_is_loaded())
		ck_assert_pstr_eq(libunwind_load(), NULL);
	libunwind_walk(walk, limit);
#endif
}
