/* SPDX-License-Identifier: MIT */
/* Profiles of made-up events: weights, and reading one while it grows. */
#include "tool/analyse/core/sums.h"
#include "../../../unit.h"

static struct stack_table stacks;
static struct trace_info trace = { .stacks = &stacks, .enabled_kinds = UINT64_MAX };
static const struct selection everything;
static struct profile profile;
static struct thread *thread;

static void begin(void)
{
	stack_table_init(&stacks, NULL);
	trace.processes = (struct process_table){ 0 };
	thread = process_table_thread(
		&trace.processes,
		process_table_add(&trace.processes, &(struct process_key){ .pid = 1 }), 1);
	profile_init(&profile, &trace, &everything);
}

static void end(void)
{
	profile_deinit(&profile);
	trace_info_deinit(&trace);
	stack_table_deinit(&stacks);
}

static void add(enum event_kind kind, uint64_t address, uint64_t size, float weight)
{
	struct event event = { .kind = kind, .time = ++trace.last_time, .thread = thread };

	if (event_kind_is_of_heap(kind))
		event.block =
			(struct block_event){ .address = address, .size = size, .weight = weight };
	else
		event.wait.object = address;
	profile_add(&profile, &event);
}

static int64_t total(enum quantity quantity)
{
	struct sums sums;
	int64_t result;

	sums_init(&sums, &profile, &(struct suppressions){ 0 });
	result = sums.totals[quantity];
	sums_deinit(&sums);
	return result;
}

START_TEST(a_block_counts_as_often_as_its_weight_says)
{
	begin();
	for (uint64_t address = 1; address <= 100; address++)
		add(EVENT_ALLOC, address, 8, 2.25F);
	for (uint64_t address = 1; address <= 40; address++)
		add(EVENT_FREE, address, 0, 0);
	ck_assert_int_eq(total(MEASURE_ALLOCATIONS), 225);
	ck_assert_int_eq(total(MEASURE_BYTES), 1800);
	ck_assert_int_eq(total(PEAK_BLOCKS), 225);
	ck_assert_int_eq(total(MEASURE_LEAKS), 1080);
	ck_assert_int_eq(total(LEAKED_BLOCKS), 135);
	end();
}
END_TEST

START_TEST(a_profile_can_be_read_while_it_grows)
{
	begin();
	add(EVENT_LOCK_REQUEST, 9, 0, 0);
	for (int64_t count = 1; count <= 5; count++) {
		add(EVENT_ALLOC, count, 10, 0);
		ck_assert_int_eq(total(MEASURE_LEAKS), 10 * count);
		ck_assert_int_eq(total(MEASURE_PEAK), 10 * count);
		ck_assert_int_eq(total(MEASURE_LOCK_WAIT), count);
	}
	add(EVENT_LOCK_ACQUIRED, 9, 0, 0);
	add(EVENT_FREE, 1, 0, 0);
	ck_assert_int_eq(total(MEASURE_LEAKS), 40);
	ck_assert_int_eq(total(MEASURE_PEAK), 50);
	/* It got the lock, and nobody else was seen to hold it. */
	ck_assert_int_eq(total(MEASURE_LOCK_WAIT), 0);
	ck_assert_int_eq(total(LOCK_WAITS), 0);
	end();
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_test(tests, a_block_counts_as_often_as_its_weight_says);
	tcase_add_test(tests, a_profile_can_be_read_while_it_grows);
}
