#include "inproc/process/time/sampled_threads.h"

#include "inproc/support/system.h"

enum {
	MAX_THREADS = 1 << 15
};

struct sampled_threads sampled_threads;
THREAD_LOCAL struct sampled_thread *own_sampled_thread;

/* A place's number from 1, or 0. The high half counts changes, so that a stale swap fails. */
static uint64_t first_free;

bool sampled_threads_map(void)
{
	sampled_threads.places = pages_map(MAX_THREADS * sizeof(*sampled_threads.places));
	return sampled_threads.places;
}

static bool swap_first_free(uint64_t *seen, uint32_t number)
{
	return __atomic_compare_exchange_n(&first_free, seen, ((*seen >> 32) + 1) << 32 | number,
					   true, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

void sampled_threads_release(struct sampled_thread *thread)
{
	uint64_t seen = load_acquire(&first_free);

	*thread = (struct sampled_thread){ .signal_stack = thread->signal_stack };
	do
		store_relaxed(&thread->next_free, (uint32_t) seen);
	while (!swap_first_free(&seen, thread - sampled_threads.places + 1));
}

void sampled_threads_forget_others(void)
{
	first_free = 0;
	for (unsigned i = 0; i < sampled_threads.count; i++) {
		struct sampled_thread *thread = &sampled_threads.places[i];

		if (thread == own_sampled_thread)
			*thread = (struct sampled_thread){ .signal_stack = thread->signal_stack };
		else
			sampled_threads_release(thread);
	}
}

struct sampled_thread *sampled_threads_take_place(void)
{
	unsigned count = load_relaxed(&sampled_threads.count);

	for (uint64_t seen = load_acquire(&first_free); (uint32_t) seen;) {
		struct sampled_thread *thread = &sampled_threads.places[(uint32_t) seen - 1];

		if (swap_first_free(&seen, load_relaxed(&thread->next_free)))
			return thread;
	}
	while (count < MAX_THREADS) {
		if (__atomic_compare_exchange_n(&sampled_threads.count, &count, count + 1, true,
						__ATOMIC_RELEASE, __ATOMIC_RELAXED))
			return &sampled_threads.places[count];
	}
	return NULL;
}
