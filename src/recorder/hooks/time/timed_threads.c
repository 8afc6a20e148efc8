/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/time/timed_threads.h"

#include "common/system/system.h"

enum {
	MAX_THREADS = 1 << 15
};

struct timed_threads timed_threads;
THREAD_LOCAL struct timed_thread *own_timed_thread;

/*
 * The head of the free list: a place's number counted from 1, or 0. The high half counts changes,
 * to avoid the ABA problem.
 */
static uint64_t first_free;

bool timed_threads_map(void)
{
	timed_threads.places = pages_map(MAX_THREADS * sizeof(*timed_threads.places));
	return timed_threads.places;
}

static bool swap_first_free(uint64_t *seen, uint32_t number)
{
	return __atomic_compare_exchange_n(&first_free, seen, ((*seen >> 32) + 1) << 32 | number,
					   true, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

void timed_threads_release(struct timed_thread *thread)
{
	uint64_t seen = load_acquire(&first_free);

	*thread = (struct timed_thread){ .signal_stack = thread->signal_stack };
	do
		store_relaxed(&thread->next_free, (uint32_t) seen);
	while (!swap_first_free(&seen, thread - timed_threads.places + 1));
}

void timed_threads_forget_others(void)
{
	first_free = 0;
	for (unsigned i = 0; i < timed_threads.count; i++) {
		struct timed_thread *thread = &timed_threads.places[i];

		if (thread == own_timed_thread)
			*thread = (struct timed_thread){ .signal_stack = thread->signal_stack };
		else
			timed_threads_release(thread);
	}
}

struct timed_thread *timed_threads_find(int tid)
{
	for (unsigned i = 0; i < load_acquire(&timed_threads.count); i++) {
		if (load_acquire(&timed_threads.places[i].tid) == tid)
			return &timed_threads.places[i];
	}
	return NULL;
}

struct timed_thread *timed_threads_take_place(void)
{
	unsigned count = load_relaxed(&timed_threads.count);

	for (uint64_t seen = load_acquire(&first_free); (uint32_t) seen;) {
		struct timed_thread *thread = &timed_threads.places[(uint32_t) seen - 1];

		if (swap_first_free(&seen, load_relaxed(&thread->next_free)))
			return thread;
	}
	while (count < MAX_THREADS) {
		if (__atomic_compare_exchange_n(&timed_threads.count, &count, count + 1, true,
						__ATOMIC_RELEASE, __ATOMIC_RELAXED))
			return &timed_threads.places[count];
	}
	return NULL;
}
