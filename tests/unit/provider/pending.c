/* SPDX-License-Identifier: MIT */
/*
 * Simulates lttng-ust. Events are sized, interrupted by signal handlers that emit their own events,
 * and then either written or silently dropped. Each event that is written must get the value that
 * was promised for it.
 */
#include "provider/pending.h"

#include <string.h>

#include "../seeded.h"
#include "../unit.h"

enum {
	MAX_FIELDS = 3,
	MAX_NESTING = 4,
	STACK_TOP = 0x800000,
	/* The first frame is large enough to hold a signal stack. */
	FIRST_FRAME = 0x100000,
};

/* Where the alternate signal stack ends: there is none, or it is below, above or in the stack. */
static const uintptr_t alternate_tops[] = { 0, 0x200000, 0xa00000, STACK_TOP - 0x1000 };

static struct pending pending;
static uint64_t seed, serial, nested_events;
static uintptr_t alternate_top;

static struct claim claim_at(uintptr_t floor, uintptr_t reach, uintptr_t field)
{
	return (struct claim){ (const void *) floor, (const void *) (8 * (field + 1)), floor,
			       reach };
}

static uint64_t size_value(const struct claim *claim, enum nesting nesting)
{
	struct promise *promise = pending_promise(&pending, claim);
	struct text *text = pending_claim_text(&pending, claim, nesting, 0, false);

	promise->id = ++serial;
	promise->text = text - pending.texts;
	memcpy(text_bytes(text), &serial, sizeof(serial));
	return serial;
}

/* Returns false if the value was lost, and fails the test if another is in its place. */
static bool write_value(const struct claim *claim, uint64_t promised)
{
	struct promise *promise = pending_find(&pending, claim->probe, claim->field);
	struct text *text = promise ? &pending.texts[promise->text] : NULL;

	if (!promise)
		return false;
	promise->claim.probe = NULL;
	if (promise->id != promised)
		ck_abort_msg("value %ju got the promise of %ju", (uintmax_t) promised,
			     (uintmax_t) promise->id);
	if (!claim_is_same(&text->claim, claim->probe, claim->field))
		return false;
	text->claim.probe = NULL;
	if (memcmp(text_bytes(text), &promised, sizeof(promised)) != 0)
		ck_abort_msg("value %ju got another's text", (uintmax_t) promised);
	return true;
}

static void run_event(unsigned level, uintptr_t top, bool is_on_alternate);

static void maybe_interrupt(unsigned level, uintptr_t floor, bool is_on_alternate)
{
	bool switches = alternate_top && !is_on_alternate && seeded_below(&seed, 2);
	uintptr_t top = switches ? alternate_top : floor - 1024 - 16 * seeded_below(&seed, 8);

	if (level + 1 == MAX_NESTING || seeded_below(&seed, 10))
		return;
	for (unsigned events = 1 + seeded_below(&seed, 2); events; events--, nested_events++)
		run_event(level + 1, top, is_on_alternate || switches);
}

/* top is where the event's walk meets a signal frame, or the end of the stack. */
static void run_event(unsigned level, uintptr_t top, bool is_on_alternate)
{
	uintptr_t floor = top - (level ? 0 : FIRST_FRAME) - 256 * (1 + seeded_below(&seed, 12));
	unsigned fields = 1 + seeded_below(&seed, MAX_FIELDS);
	bool is_dropped = seeded_below(&seed, 3) == 0;
	uint64_t promised[MAX_FIELDS];

	for (unsigned i = 0; i < fields; i++) {
		bool is_cut = !level && seeded_below(&seed, 3) == 0;
		struct claim claim = claim_at(floor, is_cut ? floor + 200 : top, i);

		promised[i] = size_value(&claim, level	  ? NESTING_POSSIBLE
						 : is_cut ? NESTING_UNLIKELY
							  : NESTING_NONE);
		maybe_interrupt(level, floor, is_on_alternate);
	}
	for (unsigned i = 0; i < fields && !is_dropped; i++) {
		struct claim claim = claim_at(floor, 0, i);

		if (!write_value(&claim, promised[i]) && serial - promised[0] < MAX_TEXTS)
			ck_abort_msg("value %ju was lost at level %u, with room to spare",
				     (uintmax_t) promised[i], level);
		maybe_interrupt(level, floor, is_on_alternate);
	}
}

START_TEST(each_event_gets_its_own_values)
{
	seed = _i;
	alternate_top = alternate_tops[_i];
	for (int i = 0; i < 200000; i++)
		run_event(0, STACK_TOP, false);
	ck_assert_uint_gt(nested_events, 50000);
}

START_TEST(a_handler_can_drop_any_number_of_events)
{
	struct claim outer = claim_at(0x9000, STACK_TOP, 0);
	uint64_t promised = size_value(&outer, NESTING_NONE);

	for (int i = 0; i < 1000; i++) {
		struct claim inner = claim_at(0x7000 - 64 * seeded_below(&seed, 100), 0x8000, 0);

		size_value(&inner, NESTING_POSSIBLE);
	}
	ck_assert(write_value(&outer, promised));
}

START_TEST(dropped_events_take_no_more_memory)
{
	for (int i = 0; i < 1000; i++) {
		uintptr_t floor = 0x100000 + 256 * seeded_below(&seed, 1000);
		struct claim claim = claim_at(floor, _i ? floor + 200 : STACK_TOP, 0);

		size_value(&claim, _i ? NESTING_UNLIKELY : NESTING_NONE);
	}
	ck_assert_uint_le(pending.text_count, _i ? MAX_TEXTS / 2 : 1);
}

START_TEST(too_many_fields_lose_values_but_never_swap_them)
{
	uint64_t promised[MAX_PROMISES + 8];
	unsigned kept = 0;

	for (unsigned i = 0; i < ARRAY_SIZE(promised); i++) {
		struct claim claim = claim_at(0x9000, STACK_TOP, i);

		promised[i] = size_value(&claim, NESTING_NONE);
	}
	for (unsigned i = 0; i < ARRAY_SIZE(promised); i++) {
		struct claim claim = claim_at(0x9000, STACK_TOP, i);

		kept += write_value(&claim, promised[i]);
	}
	ck_assert_uint_eq(kept, MAX_TEXTS);
}

START_TEST(a_free_text_with_the_same_content_is_preferred)
{
	struct claim one = claim_at(0x9000, STACK_TOP, 0), other = claim_at(0x9000, STACK_TOP, 1);
	struct claim later = claim_at(0x8000, STACK_TOP, 1);
	struct text *wanted;

	pending_claim_text(&pending, &one, NESTING_NONE, 5, false)->content = 5;
	wanted = pending_claim_text(&pending, &other, NESTING_NONE, 6, false);
	wanted->content = 6;
	ck_assert_ptr_eq(pending_claim_text(&pending, &later, NESTING_NONE, 6, false), wanted);
}

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, each_event_gets_its_own_values, 0, ARRAY_SIZE(alternate_tops));
	tcase_add_test(tests, a_handler_can_drop_any_number_of_events);
	tcase_add_loop_test(tests, dropped_events_take_no_more_memory, 0, 2);
	tcase_add_test(tests, too_many_fields_lose_values_but_never_swap_them);
	tcase_add_test(tests, a_free_text_with_the_same_content_is_preferred);
}
