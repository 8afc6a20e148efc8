/*
 * Tries to make a remembered walk pass for the present one. A chain has sections that each start at
 * a fixed address, and each round changes it a little. So inner frames keep their addresses while
 * those far above differ, and the words of frames that are gone stay where they were.
 */
#include "unwind/recall.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/param.h>

#include "../seeded.h"
#include "../unit.h"
#include "chain.h"
#include "oracle.h"

enum {
	ROUNDS = 6000,
	SECTIONS = 3,
	LONGEST_SECTION = 7,
	SECTION_SIZE = 96 << 10,
	CAPACITY = 160,
};

/* What a test mixes in. */
enum ingredient {
	ONLY_ALLOCA = 1 << 0,
	LIMITS = 1 << 1,
	SIGNALS = 1 << 2,
	NO_CFI = 1 << 3,
	LIBRARY = 1 << 4,
};

static const unsigned recipes[] = {
	0,	ONLY_ALLOCA,	  ONLY_ALLOCA | LIMITS,
	LIMITS, SIGNALS,	  SIGNALS | LIMITS,
	NO_CFI, LIBRARY | LIMITS, LIMITS | SIGNALS | NO_CFI | LIBRARY,
};

struct section {
	struct step steps[LONGEST_SECTION];
	unsigned length;
};

static struct section sections[SECTIONS];
static unsigned recipe, round_number, limit = CAPACITY, unchanged_count;
static uint64_t seed;
static const struct links *library;
static struct recall *recall;

/* Past a guess libgcc knows nothing, but a fresh walk still does. */
static void check_against_fresh(const struct walk *recalled, const struct walk *fresh)
{
	bool is_same =
		recalled->count <= fresh->count &&
		!memcmp(recalled->addresses, fresh->addresses, recalled->count * sizeof(uintptr_t));

	if (recalled->end != WALK_OPEN || recalled->count < limit)
		is_same &= recalled->count == fresh->count && recalled->end == fresh->end &&
			   recalled->first_guess == fresh->first_guess;
	if (!is_same)
		ck_abort_msg("round %u, limit %u: recalled %u frames, end %d; fresh %u, end %d",
			     round_number, limit, recalled->count, recalled->end, fresh->count,
			     fresh->end);
}

static void probe(const struct step *step)
{
	static struct signal_stack_pages known_pages;
	static uintptr_t addresses[CAPACITY];
	static struct oracle oracle;
	static struct walk fresh;
	ARCH_FRAME_HERE(start);

	(void) step;
	unchanged_count += !recall_walk(recall, &start, limit, &known_pages);
	oracle_take(&oracle, (uintptr_t) __builtin_return_address(0));
	oracle_check(&oracle, recall->last, limit, round_number);
	walk_plainly(&fresh, addresses, &start, CAPACITY);
	check_against_fresh(recall->last, &fresh);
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

	switch (seeded_below(&seed, 8)) {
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
			limit = seeded_below(&seed, 4) ? 1 + seeded_below(&seed, 40) : CAPACITY;
		break;
	default:
		break;
	}
}

static NOINLINE void run_chain(void)
{
	static struct step steps[SECTIONS * (LONGEST_SECTION + 1) + 1];
	uintptr_t level = (uintptr_t) __builtin_frame_address(0);
	struct step *next = steps;

	for (struct section *section = sections; section < sections + SECTIONS; section++) {
		level -= SECTION_SIZE;
		*next++ = (struct step){ with_fp.of_kind[LINK_DOWN_TO], level };
		/* A handler on the alternate stack has no way to those addresses. */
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

/* The chain keeps its shape, so that the new library's frames fall where the old one's were. */
static void replace_library(void)
{
	static void *handle;
	static int number;
	struct links old = library ? *library : (struct links){ 0 };

	if (handle)
		dlclose(handle);
	library = chain_load_library(number++ % 2, &handle);
	for (unsigned i = 0; i < SECTIONS * LONGEST_SECTION; i++) {
		struct step *step = &sections[i % SECTIONS].steps[i / SECTIONS];
		int kind = 0;

		while (kind < LINK_KINDS && step->run != old.of_kind[kind])
			kind++;
		if (kind < LINK_KINDS)
			step->run = library->of_kind[kind];
	}
}

START_TEST(a_recalled_walk_is_the_true_one)
{
	recipe = recipes[_i];
	seed = _i;
	recall = calloc(1, recall_size(CAPACITY));
	recall_init(recall, CAPACITY);
	chain_prepare_signals();
	replace_library();
	for (unsigned i = 0; i < SECTIONS * LONGEST_SECTION; i++)
		sections[i % SECTIONS].steps[i / SECTIONS] = random_step();
	for (round_number = 0; round_number < ROUNDS; round_number++) {
		if (recipe & LIBRARY && round_number % 100 == 0)
			replace_library();
		change_something();
		run_chain();
	}
	/* Or else nothing was put to the test. */
	ck_assert_uint_gt(unchanged_count, ROUNDS / 20);
	free(recall);
}

void unit_add_tests(TCase *tests)
{
	unwind_init();
	tcase_add_loop_test(tests, a_recalled_walk_is_the_true_one, 0, ARRAY_SIZE(recipes));
}
