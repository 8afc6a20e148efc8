#include "inproc/process/time/sampled_threads.h"

#include "inproc/support/system.h"

enum {
	MAX_THREADS = 1 << 15
};

struct sampled_threads sampled_threads;

bool sampled_threads_map(void)
{
	sampled_threads.places = pages_map(MAX_THREADS * sizeof(*sampled_threads.places));
	return sampled_threads.places;
}

void sampled_threads_forget(void)
{
	for (unsigned i = 0; i < sampled_threads.count; i++)
		sampled_threads.places[i] = (struct sampled_thread){ 0 };
	sampled_threads.count = 0;
}

struct sampled_thread *sampled_threads_find(int tid)
{
	for (unsigned i = 0; i < load_acquire(&sampled_threads.count); i++) {
		if (load_acquire(&sampled_threads.places[i].tid) == tid)
			return &sampled_threads.places[i];
	}
	return NULL;
}

struct sampled_thread *sampled_threads_take_place(void)
{
	for (unsigned i = 0; i < MAX_THREADS; i++) {
		unsigned count = load_relaxed(&sampled_threads.count);
		int tid = THREAD_PLACE_FREE;

		if (load_relaxed(&sampled_threads.places[i].tid) ||
		    !__atomic_compare_exchange_n(&sampled_threads.places[i].tid, &tid,
						 THREAD_EXPECTED, false, __ATOMIC_ACQUIRE,
						 __ATOMIC_RELAXED))
			continue;
		while (count <= i &&
		       !__atomic_compare_exchange_n(&sampled_threads.count, &count, i + 1, true,
						    __ATOMIC_RELEASE, __ATOMIC_RELAXED))
			continue;
		return &sampled_threads.places[i];
	}
	return NULL;
}
