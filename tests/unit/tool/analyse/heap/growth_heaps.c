/* SPDX-License-Identifier: MIT */
/* A seeded generator of heaps whose growth is known, each seen whole, sampled and attached to. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "../../../unit.h"
#include "common/base/compiler.h"
#include "tool/analyse/heap/growth.h"

enum {
	TICKS = 1000,
	MOST_BLOCKS = 1 << 16,
	HEAPS_OF_EACH = 28, /* kind and view, which makes over 1,000 in all */
};

enum view {
	WHOLE,
	SAMPLED,
	ATTACHED,
	VIEW_COUNT
};

struct block {
	int64_t recorded_size; /* 0 if the recording has not seen it */
	int next_due;	       /* the next block that is freed in the same tick, or 0 */
};

struct heap {
	unsigned short seed[3];
	struct growth_series series;
	int64_t tick_length;
	int tick, first_tick; /* the recording begins at the first */
	double sample_interval;
	bool has_exited;
	double size; /* of its typical block */
	struct block blocks[MOST_BLOCKS];
	int block_count;
	int due[TICKS];
};

static double between(struct heap *heap, double least, double most)
{
	return least + erand48(heap->seed) * (most - least);
}

static int share_of_run(struct heap *heap, double least, double most)
{
	return (int) between(heap, least * TICKS, most * TICKS);
}

static int64_t time_of(const struct heap *heap)
{
	return (heap->tick - heap->first_tick) * heap->tick_length;
}

/* The block is freed at the end of the given tick, if the run gets that far. */
static void allocate(struct heap *heap, double size, int last_tick)
{
	double miss = heap->sample_interval > 0 ? exp(-size / heap->sample_interval) : 0;
	struct block *block = &heap->blocks[++heap->block_count];

	if (heap->block_count == MOST_BLOCKS)
		ck_abort_msg("the heap has too many blocks");
	if (heap->tick < heap->first_tick || erand48(heap->seed) < miss) {
		heap->block_count--;
		return;
	}
	block->recorded_size = llround(size / (1 - miss));
	growth_series_add(&heap->series, time_of(heap), block->recorded_size, (float) miss);
	if (last_tick < TICKS) {
		block->next_due = heap->due[last_tick];
		heap->due[last_tick] = heap->block_count;
	}
}

static void allocate_some(struct heap *heap, int count, int last_tick)
{
	while (count-- > 0)
		allocate(heap, heap->size * between(heap, 0.5, 1.5), last_tick);
}

static void end_tick(struct heap *heap)
{
	for (int i = heap->due[heap->tick]; i; i = heap->blocks[i].next_due)
		growth_series_add(&heap->series, time_of(heap), -heap->blocks[i].recorded_size, 0);
	heap->tick++;
}

#define for_each_tick(heap) for (; (heap)->tick < TICKS; end_tick(heap))

/* Each of these runs a program, and returns how many bytes it leaks in a tick. */
static double steady_leak(struct heap *heap)
{
	int churn = (int) between(heap, 0, 3), life = share_of_run(heap, 0, 0.02);

	for_each_tick(heap)
	{
		allocate_some(heap, 4, TICKS);
		allocate_some(heap, 4 * churn, heap->tick + (int) between(heap, 0, 2 * life));
	}
	return 4 * heap->size;
}

static double stepwise_leak(struct heap *heap)
{
	int period = share_of_run(heap, 0.03, 0.2), phase = (int) between(heap, 0, period);

	for_each_tick(heap)
		allocate_some(heap, heap->tick % period == phase ? 4 * period : 0, TICKS);
	return 4 * heap->size;
}

/* On average, a vector's capacity is one and a half times its length. */
static double doubling_leak(struct heap *heap)
{
	double until = between(heap, 1, 2), in_a_tick = 4 * heap->size;

	for_each_tick(heap)
	{
		if (heap->tick < until)
			continue;
		until *= 2;
		allocate(heap, until * in_a_tick, (int) ceil(until));
	}
	return 1.5 * in_a_tick;
}

static double bursty_leak(struct heap *heap)
{
	int period = share_of_run(heap, 0.03, 0.12), next = (int) between(heap, 0, period);
	double leaked = 0;

	for_each_tick(heap)
	{
		int count = (int) (4 * period * between(heap, 0.3, 1.7));

		if (heap->tick < next)
			continue;
		next += (int) (period * between(heap, 0.2, 1.8));
		allocate_some(heap, count, TICKS);
		leaked += count * heap->size;
	}
	return leaked / TICKS;
}

static double late_leak(struct heap *heap)
{
	int onset = share_of_run(heap, 0.35, 0.75);

	allocate_some(heap, (int) between(heap, 0, 2000), TICKS);
	for_each_tick(heap) allocate_some(heap, heap->tick >= onset ? 8 : 0, TICKS);
	return 8 * heap->size;
}

/* Returns the tick at which the batch that is being filled is flushed. */
static int next_flush(struct heap *heap, int flush, int period, double spread)
{
	return heap->tick <= flush
		       ? flush
		       : heap->tick + (int) (period * between(heap, 1 - spread, 1 + spread));
}

static double leaking_batches(struct heap *heap)
{
	int period = share_of_run(heap, 0.01, 0.1), flush = 0;

	for_each_tick(heap)
	{
		flush = next_flush(heap, flush, period, 0.3);
		allocate_some(heap, 1, TICKS);
		allocate_some(heap, 15, flush);
	}
	return heap->size;
}

static double leak_freed_at_exit(struct heap *heap)
{
	int teardown = share_of_run(heap, 0.8, 1);

	heap->has_exited = true;
	for_each_tick(heap)
	{
		if (heap->tick < teardown)
			allocate_some(heap, 4, (int) between(heap, teardown, TICKS));
	}
	return 4 * heap->size;
}

static double cache_that_drops_its_oldest(struct heap *heap)
{
	int life = share_of_run(heap, 0.01, 0.6);

	for_each_tick(heap) allocate_some(heap, 6, heap->tick + life);
	return 0;
}

static double cache_that_drops_at_random(struct heap *heap)
{
	int life = share_of_run(heap, 0.01, 0.2);

	for_each_tick(heap)
	{
		for (int i = 0; i < 8; i++)
			allocate_some(heap, 1,
				      heap->tick - (int) (life * log(between(heap, 1e-9, 1))));
	}
	return 0;
}

static double sawtooth(struct heap *heap)
{
	int period = share_of_run(heap, 0.005, 0.25), flush = (int) between(heap, 0, period);

	for_each_tick(heap)
	{
		flush = next_flush(heap, flush, period, 0.3);
		allocate_some(heap, 8, flush);
	}
	return 0;
}

static double warm_up(struct heap *heap)
{
	int warm = share_of_run(heap, 0.01, 0.45);

	for_each_tick(heap) allocate_some(heap, heap->tick < warm ? 8 : 0, TICKS);
	return 0;
}

static double pool_with_teardown(struct heap *heap)
{
	int teardown = share_of_run(heap, 0.85, 1), life = share_of_run(heap, 0.01, 0.1);

	heap->has_exited = true;
	for_each_tick(heap)
	{
		int last_tick = heap->tick + (int) between(heap, 0, 2 * life);

		if (heap->tick < teardown)
			allocate_some(heap, 8, last_tick < teardown ? last_tick : teardown);
	}
	return 0;
}

static double overlapping_requests(struct heap *heap)
{
	int life = share_of_run(heap, 0.005, 0.05);

	for_each_tick(heap)
	{
		if (between(heap, 0, 1) < 0.1)
			allocate_some(heap, (int) between(heap, 1, 200),
				      heap->tick + (int) between(heap, 0, 2 * life));
	}
	return 0;
}

/* clang-format off */
#define KIND(name) { #name, name }
/* clang-format on */

static const struct {
	const char *name;
	double (*run)(struct heap *heap);
} kinds[] = {
	KIND(steady_leak),
	KIND(stepwise_leak),
	KIND(doubling_leak),
	KIND(bursty_leak),
	KIND(late_leak),
	KIND(leaking_batches),
	KIND(leak_freed_at_exit),
	KIND(cache_that_drops_its_oldest),
	KIND(cache_that_drops_at_random),
	KIND(sawtooth),
	KIND(warm_up),
	KIND(pool_with_teardown),
	KIND(overlapping_requests),
};

struct tally {
	int heaps, wrong, undecided, rates, covered;
};

static void try_heap(struct tally *tally, unsigned kind, enum view view, unsigned seed)
{
	struct heap *heap = calloc(1, sizeof(*heap));
	struct growth growth;
	double truth;

	ck_assert(heap);
	heap->seed[0] = seed;
	heap->seed[1] = seed * 40503 + kind;
	heap->seed[2] = seed * 25173 + view;
	heap->size = exp(between(heap, log(100), log(100000)));
	heap->tick_length = (int64_t) exp(between(heap, log(2e6), log(1e11)));
	heap->sample_interval = view == SAMPLED ? heap->size * between(heap, 2, 20) : 0;
	heap->first_tick = view == ATTACHED ? share_of_run(heap, 0.01, 0.12) : 0;
	truth = kinds[kind].run(heap) * 3.6e12 / (double) heap->tick_length;
	growth = growth_of(&heap->series, time_of(heap), heap->has_exited);
	free(heap);

	tally->heaps++;
	tally->undecided += growth.undecided > 0;
	tally->rates += growth.rate > 0;
	tally->covered +=
		growth.rate > 0 && fabs(growth.rate - truth) <= 1.96 * sqrt(growth.variance);
	if (truth > 0 ? growth.rate + growth.undecided < truth / 4 : growth.rate > 0) {
		printf("%s, view %d, seed %u: %g and %g undecided, not %g\n", kinds[kind].name,
		       view, seed, growth.rate, growth.undecided, truth);
		tally->wrong++;
	}
}

START_TEST(no_leak_passes_and_no_bounded_heap_fails)
{
	struct tally tally = { 0 };

	for (unsigned kind = 0; kind < ARRAY_SIZE(kinds); kind++) {
		for (enum view view = WHOLE; view < VIEW_COUNT; view++) {
			for (unsigned seed = 1; seed <= HEAPS_OF_EACH; seed++)
				try_heap(&tally, kind, view, seed);
		}
	}
	printf("%d heaps: %d wrong, %d undecided, and %d of %d rates within their error\n",
	       tally.heaps, tally.wrong, tally.undecided, tally.covered, tally.rates);
	ck_assert_int_eq(tally.wrong, 0);
	ck_assert_int_le(tally.undecided * 10, tally.heaps);
	ck_assert_int_ge(tally.covered * 20, tally.rates * 19);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_test(tests, no_leak_passes_and_no_bounded_heap_fails);
}
