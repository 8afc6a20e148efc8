/* SPDX-License-Identifier: MIT */
#include "churn.h"

#include <check.h>
#include <dlfcn.h>
#include <string.h>
#include <sys/param.h>

#include "../../seeded.h"
#include "../unwind/oracle.h"

enum {
	PLANS = 4,
	SECTIONS = 3,
	LONGEST_SECTION = 7,
	ALL_STEPS = PLANS * SECTIONS * LONGEST_SECTION,
	SECTION_SIZE = 96 << 10,
};

/* The kinds of frames and changes that a test can include in its chains. */
enum ingredient {
	ONLY_ALLOCA = 1 << 0,
	LIMITS = 1 << 1,
	SIGNALS = 1 << 2,
	NO_CFI = 1 << 3,
	LIBRARY = 1 << 4,
};

static const unsigned recipes[CHURN_RECIPES] = {
	0,	ONLY_ALLOCA,	  ONLY_ALLOCA | LIMITS,
	LIMITS, SIGNALS,	  SIGNALS | LIMITS,
	NO_CFI, LIBRARY | LIMITS, LIMITS | SIGNALS | NO_CFI | LIBRARY,
};

struct section {
	struct step steps[LONGEST_SECTION];
	unsigned length;
};

unsigned churn_limit = CHURN_CAPACITY;
static struct section plans[PLANS][SECTIONS], *sections = plans[0];
static unsigned recipe, round_number;
static uint64_t seed;
static const struct links *library;

/* The same address in another library is another frame. */
static bool has_same_modules(const struct walk *reused, const struct walk *fresh)
{
	for (unsigned i = 0; i < MIN(reused->count, fresh->count); i++) {
		uintptr_t instruction = frame_instruction(fresh->addresses, i);
		const struct walk_module *listed = walk_module_at(reused, instruction);
		const struct walk_module *loaded = walk_module_at(fresh, instruction);

		if ((listed ? listed->identity : 0) != (loaded ? loaded->identity : 0))
			return false;
	}
	return true;
}

/* libgcc cannot unwind past a guessed frame, so also compare the cached walk with a fresh one. */
static void check_against_fresh(const struct walk *reused, const struct walk *fresh)
{
	bool is_same =
		reused->count <= fresh->count && has_same_modules(reused, fresh) &&
		!memcmp(reused->addresses, fresh->addresses, reused->count * sizeof(uintptr_t));

	if (reused->end != WALK_OPEN || reused->count < churn_limit)
		is_same &= reused->count == fresh->count && reused->end == fresh->end &&
			   reused->first_guess == fresh->first_guess;
	if (!is_same)
		ck_abort_msg("round %u, limit %u: reused %u frames, end %d; fresh %u, end %d",
			     round_number, churn_limit, reused->count, reused->end, fresh->count,
			     fresh->end);
}

const struct walk *churn_walk(const struct frame_state *start)
{
	static uintptr_t addresses[CHURN_CAPACITY], slots[CHURN_CAPACITY];
	static struct walk_check checks[CHURN_CAPACITY + WALK_SPARE_CHECKS];
	static struct walk walk = { .addresses = addresses, .slots = slots, .checks = checks };
	struct walker walker;

	walk_reset(&walk);
	walker_init(&walker, start, NULL);
	walk.is_unrepeatable = !walker.is_on_own_stack;
	walk_advance(&walk, &walker, churn_limit);
	return &walk;
}

void churn_check(const struct walk *walk, const struct frame_state *start, void *return_address)
{
	static uintptr_t addresses[CHURN_CAPACITY];
	static struct oracle oracle;
	static struct walk fresh;

	oracle_take(&oracle, (uintptr_t) return_address);
	oracle_check(&oracle, walk, churn_limit, round_number);
	walk_plainly(&fresh, addresses, start, CHURN_CAPACITY);
	check_against_fresh(walk, &fresh);
}

static const struct links *random_links(void)
{
	if (recipe & LIBRARY && seeded_below(&seed, 3) == 0)
		return library;
	return seeded_below(&seed, 2) ? &with_fp : &without_fp;
}

static struct step random_step(void)
{
	unsigned choice = seeded_below(&seed, 16);

	if (recipe & ONLY_ALLOCA)
		return (struct step){
			with_fp.of_kind[choice % 4 ? LINK_ALLOCA : LINK_REALIGNED_ALLOCA],
			64 * seeded_below(&seed, 8)
		};
	if (recipe & SIGNALS && choice < 2)
		return chain_random_signal(&seed);
	if (recipe & NO_CFI && choice == 2)
		return (struct step){ without_cfi.of_kind[LINK_TWIN_A], 0 };
	if (choice >= 10)
		return (struct step){ without_fp.of_kind[LINK_TWIN_A + choice % 2], 0 };
	return chain_random_link(&seed, random_links());
}

static void swap_twins(struct step *step)
{
	link_function *a = without_fp.of_kind[LINK_TWIN_A], *b = without_fp.of_kind[LINK_TWIN_B];

	step->run = step->run == a ? b : step->run == b ? a : step->run;
}

static void change_something(void)
{
	struct section *section = &sections[seeded_below(&seed, SECTIONS)];
	struct step *step = &section->steps[seeded_below(&seed, MAX(section->length, 1))];

	switch (seeded_below(&seed, 12)) {
	case 0:
		*step = random_step();
		break;
	case 1:
		swap_twins(step);
		break;
	case 2:
		step->size = 16 * seeded_below(&seed, 40);
		break;
	case 3:
		section->length = seeded_below(&seed, LONGEST_SECTION + 1);
		break;
	case 4:
	case 5:
		if (recipe & LIMITS)
			churn_limit = seeded_below(&seed, 4) ? 1 + seeded_below(&seed, 40)
							     : CHURN_CAPACITY;
		break;
	case 6:
		memmove(plans[seeded_below(&seed, PLANS)], sections, sizeof(*plans));
		break;
	case 7:
	case 8:
	case 9:
		sections = plans[seeded_below(&seed, PLANS)];
		break;
	default:
		break;
	}
}

static NOINLINE void run_chain(link_function *probe)
{
	static struct step steps[SECTIONS * (LONGEST_SECTION + 1) + 1];
	uintptr_t level = (uintptr_t) __builtin_frame_address(0);
	struct step *next = steps;

	for (struct section *section = sections; section < sections + SECTIONS; section++) {
		level -= SECTION_SIZE;
		*next++ = (struct step){ with_fp.of_kind[LINK_DOWN_TO], level };
		/* A handler on the alternate stack cannot move sp to these addresses. */
		for (struct step *step = steps; step < next - 1; step++) {
			if (step->run == link_signal_on_alternate_stack)
				next[-1].size = UINTPTR_MAX;
		}
		for (unsigned i = 0; i < section->length; i++)
			*next++ = section->steps[i];
	}
	next->run = probe;
	steps[0].run(steps);
	signal_fence();
}

static struct step *step_number(unsigned number)
{
	return &plans[number % PLANS][number / PLANS % SECTIONS].steps[number / PLANS / SECTIONS];
}

/*
 * Only the library's functions change in the chain, so that the new library's frames lie where the
 * old library's were.
 */
static void replace_library(void)
{
	static void *handle;
	static int number;
	struct links old = library ? *library : (struct links){ 0 };

	if (handle)
		dlclose(handle);
	library = chain_load_library(number++ % CHAIN_LIBRARIES, &handle);
	for (unsigned i = 0; i < ALL_STEPS; i++) {
		struct step *step = step_number(i);
		int kind = 0;

		while (kind < LINK_KINDS && step->run != old.of_kind[kind])
			kind++;
		if (kind < LINK_KINDS)
			step->run = library->of_kind[kind];
	}
}

void churn_run(unsigned recipe_number, link_function *probe)
{
	recipe = recipes[recipe_number];
	seed = recipe_number;
	chain_prepare_signals();
	replace_library();
	for (unsigned i = 0; i < ALL_STEPS; i++)
		*step_number(i) = random_step();
	for (round_number = 0; round_number < CHURN_ROUNDS; round_number++) {
		if (recipe & LIBRARY && round_number % 50 == 0)
			replace_library();
		change_something();
		run_chain(probe);
	}
}
