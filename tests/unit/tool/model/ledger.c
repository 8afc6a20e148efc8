/* SPDX-License-Identifier: MIT */
/* The ledger, the heap and the address space, each against the slow and obvious way. */
#include <string.h>

#include "../../seeded.h"
#include "../../unit.h"
#include "tool/model/address_space.h"
#include "tool/model/heap.h"

enum {
	SITES = 9,
	STEPS = 50000,
	ADDRESSES = 700,
	MAX_POINTS = 50,
	PAGES = 64,
	PAGE = 4096,
};

struct expectation {
	int64_t now[SITES], at_peak[SITES];
	int64_t peak;
};

static void note_peak(struct expectation *expected)
{
	int64_t live = 0;

	for (int site = 0; site < SITES; site++)
		live += expected->now[site];
	if (live > expected->peak) {
		expected->peak = live;
		memcpy(expected->at_peak, expected->now, sizeof(expected->now));
	}
}

static void check_ledger(const struct ledger *ledger, const struct expectation *expected)
{
	bool agrees = ledger->peak == expected->peak;

	vector_for_each(account, &ledger->accounts) {
		agrees &= account->now.bytes == expected->now[account->site];
		agrees &= ledger_at_peak(ledger, account).bytes == expected->at_peak[account->site];
	}
	if (!agrees)
		ck_abort_msg("the ledger differs from the model");
}

static void check_points(const struct ledger *ledger)
{
	int64_t highest = 0, time = -1;

	vector_for_each(point, &ledger->points) {
		ck_assert_int_gt(point->time, time);
		time = point->time;
		highest = point->highest > highest ? point->highest : highest;
	}
	ck_assert_int_eq(highest, ledger->peak);
	ck_assert_uint_le(ledger->points.count, MAX_POINTS);
	ck_assert_uint_ge(ledger->points.count, MAX_POINTS / 5);
}

START_TEST(heap_keeps_every_block_and_its_share_of_the_peak)
{
	struct {
		int64_t size;
		unsigned site;
	} live[ADDRESSES] = { 0 };
	struct heap heap = { .ledger.max_points = MAX_POINTS };
	struct expectation expected = { 0 };
	uint64_t seed = _i;

	for (int step = 0; step < STEPS; step++) {
		unsigned slot = seeded_below(&seed, ADDRESSES);
		uint64_t address = (slot + 1) * 16;

		if (live[slot].size || seeded_below(&seed, 4) == 0) {
			if (heap_free(&heap, address, step).size != live[slot].size)
				ck_abort_msg("wrong block at step %d", step);
			expected.now[live[slot].site] -= live[slot].size;
			live[slot].size = 0;
		} else {
			live[slot].size = 1 + seeded_below(&seed, 1000);
			live[slot].site = seeded_below(&seed, SITES);
			heap_allocate(
				&heap,
				&(struct block){ address, live[slot].size,
						 ledger_account(&heap.ledger, live[slot].site), 1 },
				step);
			expected.now[live[slot].site] += live[slot].size;
		}
		note_peak(&expected);
		check_ledger(&heap.ledger, &expected);
	}
	check_points(&heap.ledger);
	heap_deinit(&heap);
}
END_TEST

START_TEST(address_space_agrees_with_a_table_of_pages)
{
	struct address_space space = { 0 };
	struct expectation expected = { 0 };
	const uint64_t page_size = PAGE << 2 * _i;
	struct process process = { .page_size = _i ? page_size : 0 };
	struct thread thread = { .process = &process, .number = 1 };
	unsigned owners[PAGES] = { 0 };
	uint64_t seed = _i;

	for (int step = 0; step < STEPS; step++) {
		unsigned first = seeded_below(&seed, PAGES),
			 count = 1 + seeded_below(&seed, PAGES - first) % 9;
		unsigned site = seeded_below(&seed, 2) ? 1 + seeded_below(&seed, SITES - 1) : 0;
		struct event event = { .kind = site ? EVENT_MMAP : EVENT_MUNMAP,
				       .thread = &thread,
				       .mapping.address = (first + 1) * page_size,
				       .mapping.size =
					       count * page_size - seeded_below(&seed, page_size) };

		address_space_apply(&space, &event, site ? ledger_account(&space.ledger, site) : 0);
		for (unsigned page = first; page < first + count; page++) {
			expected.now[owners[page]] -= owners[page] ? page_size : 0;
			owners[page] = site;
			expected.now[site] += site ? page_size : 0;
		}
		note_peak(&expected);
		check_ledger(&space.ledger, &expected);
	}
	ck_assert_int_gt(space.ledger.peak, PAGES / 2 * page_size);
	address_space_deinit(&space);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, heap_keeps_every_block_and_its_share_of_the_peak, 0, 3);
	tcase_add_loop_test(tests, address_space_agrees_with_a_table_of_pages, 0, 3);
}
