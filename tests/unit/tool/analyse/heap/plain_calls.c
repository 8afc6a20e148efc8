/* SPDX-License-Identifier: MIT */
/* Plain calls that go through the queue must give the sums that they give as events. */
#include "../../../unit.h"
#include "tool/analyse/heap/heap_analyser.h"
#include "tool/model/call_queue.h"

enum {
	THREADS = 4,
	STACKS = 40,
	ADDRESSES = 3000,
	CALLS = 400000,
};

static struct stack_table stacks;
static struct trace_info trace = { .stacks = &stacks, .enabled_kinds = KIND_BIT(EVENT_ALLOC) };
static const struct selection everything;
static struct thread *threads[THREADS];
static uint32_t nodes[STACKS], names[EVENT_FREE + 1];

static void make_recording(void)
{
	stack_table_init(&stacks, NULL);
	trace.processes = (struct process_table){ 0 };
	for (int i = 0; i < THREADS; i++) {
		const struct process_key key = { .pid = 1 + i / 2 };
		struct process *process = process_table_find(&trace.processes, &key)
						  ?: process_table_add(&trace.processes, &key);

		threads[i] = process_table_thread(&trace.processes, process, 1 + i);
	}
	for (int i = 0; i < STACKS; i++)
		nodes[i] = call_tree_add(&stacks.tree, ROOT_COMPLETE,
					 stack_table_add_frame(&stacks, FRAME_RETURN, NULL, 1 + i));
	names[EVENT_ALLOC] = string_pool_add(&stacks.strings, "malloc");
	names[EVENT_REALLOC] = string_pool_add(&stacks.strings, "realloc");
	names[EVENT_FREE] = string_pool_add(&stacks.strings, "free");
}

static uint64_t random_below(uint64_t limit)
{
	static uint64_t state;

	return hash_number(hash_number(++state)) % limit;
}

/* Some calls fail, free what is not there, or get an address that was never freed. */
static struct plain_call random_call(const struct plain_call *previous)
{
	struct plain_call call = { .time = previous->time + 1,
				   .thread = threads[random_below(THREADS)],
				   .kind = EVENT_ALLOC + random_below(3),
				   .address = random_below(20) ? 16 * random_below(ADDRESSES) : 0,
				   .stack = nodes[random_below(STACKS)] };
	uint64_t freed = random_below(3) ? 16 * random_below(ADDRESSES) : previous->address;

	call.name = names[call.kind];
	if (call.kind == EVENT_FREE) {
		call.address = freed;
		call.stack = random_below(8) ? ROOT_NO_STACK : call.stack;
	} else {
		call.size = random_below(4) * random_below(100);
		call.old_address = call.kind == EVENT_REALLOC ? freed : 0;
	}
	return call;
}

static void add_calls(void *profile, const struct plain_call *calls, size_t count)
{
	heap_add_calls(profile, calls, count);
}

static void assert_alike(const struct profile *a, const struct profile *b)
{
	struct sums of_a, of_b;

	sums_init(&of_a, a, &(struct suppressions){ 0 });
	sums_init(&of_b, b, &(struct suppressions){ 0 });
	ck_assert(of_a.totals[MEASURE_TEMPORARY] && heap_result(&of_a)->missing_frees &&
		  heap_state(a)->failed_allocations);
	ck_assert_uint_eq(of_a.sites.count, of_b.sites.count);
	for (size_t i = 0; i < of_a.sites.count; i++)
		ck_assert_mem_eq(of_a.sites.items[i].sums, of_b.sites.items[i].sums,
				 sizeof(of_a.totals));
	ck_assert_uint_eq(a->releases.count, b->releases.count);
	ck_assert_mem_eq(a->releases.items, b->releases.items,
			 a->releases.count * sizeof(*a->releases.items));
	for (size_t i = 0; i < heap_state(a)->heaps.count; i++) {
		const struct heap *one = heap_state(a)->heaps.items[i],
				  *other = heap_state(b)->heaps.items[i];

		ck_assert_int_eq(one->ledger.peak_time, other->ledger.peak_time);
		ck_assert_int_eq(one->followed_since, other->followed_since);
		ck_assert_int_eq(one->allocations, other->allocations);
		ck_assert_int_eq(one->bytes, other->bytes);
	}
	ck_assert_uint_eq(heap_result(&of_a)->missing_frees, heap_result(&of_b)->missing_frees);
	ck_assert_int_eq(heap_state(a)->failed_allocations, heap_state(b)->failed_allocations);
	ck_assert_int_eq(heap_state(a)->foreign_frees, heap_state(b)->foreign_frees);
	sums_deinit(&of_a);
	sums_deinit(&of_b);
}

/* The longer runs reach the second thread, and end inside one of its batches. */
static const int run_lengths[] = { 2, 300, 50001, CALLS };

START_TEST(calls_sum_as_events_do)
{
	struct profile of_events, of_calls;
	struct plain_call call = { 0 };
	struct call_queue queue;

	make_recording();
	profile_init(&of_events, &trace, &everything);
	profile_init(&of_calls, &trace, &everything);
	call_queue_init(&queue, add_calls, &of_calls);
	for (int i = 0; i < CALLS; i++) {
		struct event event = { 0 };

		call = random_call(&call);
		event_set_call(&event, &call);
		profile_add(&of_events, &event);
		if (i % run_lengths[_i]) {
			*queue.next++ = call;
			if (queue.next == queue.limit)
				call_queue_pass_on(&queue);
		} else {
			call_queue_flush(&queue);
			profile_add(&of_calls, &event);
		}
	}
	call_queue_flush(&queue);
	call_queue_deinit(&queue);
	ck_assert(profile_takes_calls(&of_calls));
	assert_alike(&of_events, &of_calls);
	profile_deinit(&of_events);
	profile_deinit(&of_calls);
	trace_info_deinit(&trace);
	stack_table_deinit(&stacks);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, calls_sum_as_events_do, 0, ARRAY_SIZE(run_lengths));
}
