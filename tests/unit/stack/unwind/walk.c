/* SPDX-License-Identifier: MIT */
/* Random call chains, walked afresh and compared with libgcc's unwinder. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>

#include "../../seeded.h"
#include "../../unit.h"
#include "chain.h"
#include "oracle.h"

enum {
	ROUNDS = 1000,
	LONGEST_CHAIN = 40,
	SHORTEST_LIMIT = 5,
};

static uint64_t seed = 1;
static unsigned round_number, signals_seen;
static struct oracle oracle;
static struct walk walk;

static void probe(const struct step *step)
{
	static uintptr_t addresses[ORACLE_CAPACITY];
	ARCH_FRAME_HERE(start);

	(void) step;
	oracle_take(&oracle, (uintptr_t) __builtin_return_address(0));
	/* The first walk may have to work its rules out, and the others have them cached. */
	for (int i = 0; i < 3; i++) {
		unsigned limit = i == 1 ? SHORTEST_LIMIT + seeded_below(&seed, oracle.count)
					: ORACLE_CAPACITY;

		walk_plainly(&walk, addresses, &start, limit);
		oracle_check(&oracle, &walk, limit, round_number);
	}
	for (unsigned i = 0; i < walk.count; i++)
		signals_seen += addresses[i] == STACK_ADDRESS_SIGNAL;
}

static void run_chains(const struct links *one, const struct links *other, unsigned signal_percent,
		       unsigned rounds)
{
	struct step steps[LONGEST_CHAIN + 1];
	unsigned signals_sent = 0;

	signals_seen = 0;
	for (unsigned i = 0; i < rounds; i++, round_number++) {
		unsigned length = seeded_below(&seed, LONGEST_CHAIN + 1);

		for (unsigned at = 0; at < length; at++) {
			bool is_signal = seeded_below(&seed, 100) < signal_percent;
			const struct links *links = seeded_below(&seed, 2) ? one : other;

			steps[at] = is_signal ? chain_random_signal(&seed)
					      : chain_random_link(&seed, links);
			signals_sent += is_signal;
		}
		steps[length].run = probe;
		steps[0].run(steps);
		if (!oracle.is_complete)
			ck_abort_msg("libgcc lost its way in round %u", round_number);
	}
	ck_assert_uint_eq(signals_seen, signals_sent);
}

START_TEST(with_frame_pointers)
{
	run_chains(&with_fp, &with_fp, 0, ROUNDS);
}

START_TEST(without_frame_pointers)
{
	run_chains(&without_fp, &without_fp, 0, ROUNDS);
}

START_TEST(with_and_without_frame_pointers)
{
	run_chains(&with_fp, &without_fp, 0, ROUNDS);
}

START_TEST(through_nested_signals)
{
	chain_prepare_signals();
	run_chains(&with_fp, &without_fp, 10, ROUNDS);
	ck_assert_uint_gt(signals_seen, ROUNDS);
}

static void *run_on_thread(void *unused)
{
	stack_t own;

	/* A sanitizer gives each thread a signal stack, and unmaps whichever it finds at the end.
	 */
	sigaltstack(NULL, &own);
	chain_prepare_signals();
	run_chains(&with_fp, &without_fp, 5, ROUNDS);
	sigaltstack(&own, NULL);
	return unused;
}

START_TEST(on_another_thread)
{
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, 4 << 20);
	ck_assert_int_eq(pthread_create(&thread, &attributes, run_on_thread, NULL), 0);
	pthread_join(thread, NULL);
	ck_assert_uint_eq(round_number, ROUNDS);
}

START_TEST(through_huge_frames)
{
	struct step steps[] = { { with_fp.of_kind[LINK_HUGE], 0 },
				{ _i ? link_signal_on_alternate_stack : link_signal, 0 },
				{ without_fp.of_kind[LINK_HUGE], 0 },
				{ with_fp.of_kind[LINK_ALLOCA], 1 << 20 },
				{ probe, 0 } };

	chain_prepare_signals();
	steps[0].run(steps);
	ck_assert_int_eq(walk.end, WALK_COMPLETE);
}

START_TEST(through_a_loaded_library)
{
	void *handle;

	chain_prepare_signals();
	run_chains(chain_load_library(_i, &handle), &without_fp, 5, ROUNDS / 4);
}

#if NATIVE_WALKER

START_TEST(through_libraries_that_replace_each_other)
{
	for (int i = 0; i < 20; i++) {
		void *handle;
		const struct links *links = chain_load_library(i % 2, &handle);

		run_chains(links, links, 0, 20);
		dlclose(handle);
	}
}

START_TEST(code_without_cfi_is_crossed_by_a_marked_guess)
{
	struct step steps[] = { { with_fp.of_kind[LINK_SMALL], 0 },
				{ without_cfi.of_kind[LINK_TWIN_A], 0 },
				{ (_i ? &with_fp : &without_fp)->of_kind[LINK_SAVES_REGISTERS], 0 },
				{ probe, 0 } };

	steps[0].run(steps);
	ck_assert(!oracle.is_complete);
	ck_assert_uint_gt(walk.count, walk.first_guess + 1);
	ck_assert_uint_lt(walk.addresses[walk.first_guess + 1] - (uintptr_t) steps[0].run, 512);
}

#endif

void unit_add_tests(TCase *tests)
{
	unwind_init();
	tcase_add_test(tests, with_frame_pointers);
	tcase_add_test(tests, without_frame_pointers);
	tcase_add_test(tests, with_and_without_frame_pointers);
	tcase_add_test(tests, through_nested_signals);
	tcase_add_test(tests, on_another_thread);
	tcase_add_loop_test(tests, through_huge_frames, 0, 2);
	tcase_add_loop_test(tests, through_a_loaded_library, 0, 2);
#if NATIVE_WALKER
	tcase_add_test(tests, through_libraries_that_replace_each_other);
	tcase_add_loop_test(tests, code_without_cfi_is_crossed_by_a_marked_guess, 0, 2);
#endif
}
