/* SPDX-License-Identifier: MIT */
#include "tool/analyse/time/idle_pools.h"

#include <fnmatch.h>

#include "tool/model/call_tree.h"

#define AWAITS_WORK \
	"@(pthread_cond_*|cnd_*|sem_*|futex|*poll*|*select|accept*|mq_*receive|msgrcv|eventfd_read)"
#define PASSES_TIME "@(*sleep*|*join*|wait*|pause|sig*wait*|sigsuspend|read|recv*)"

void idle_pools_init_from(struct idle_pools *pools, const struct idle_pools *earlier)
{
	*pools = (struct idle_pools){ .earlier = earlier };
	vector_for_each(place, &earlier->places)
		vector_push(&pools->places, *place);
}

void idle_pools_deinit(struct idle_pools *pools)
{
	vector_deinit(&pools->places);
	hash_map_deinit(&pools->seen);
}

void idle_pools_add(struct idle_pools *pools, const struct event *wait, int64_t duration,
		    const char *call)
{
	bool awaits_work = !fnmatch(AWAITS_WORK, call, FNM_EXTMATCH);
	const uint64_t key = hash_pair_key(wait->stack, wait->thread->number);
	struct waiting_place *place;
	uint32_t *seen;

	if (is_root(wait->stack) || (!awaits_work && fnmatch(PASSES_TIME, call, FNM_EXTMATCH)))
		return;
	place = annotation_at(&pools->places, wait->stack);
	seen = hash_map_slot(&pools->seen, key);
	place->time_waited += (double) duration;
	place->awaits_work = awaits_work;
	place->threads += !*seen && !(pools->earlier && hash_map_get(&pools->earlier->seen, key));
	*seen = true;
}

bool idle_threads_wait_at(const struct idle_pools *pools, uint32_t stack, int64_t trace_duration)
{
	const struct waiting_place *place =
		stack < pools->places.count ? &pools->places.items[stack] : NULL;

	return place && place->threads &&
	       2 * place->time_waited >= (double) place->threads * (double) trace_duration;
}

bool idle_pools_hold(const struct idle_pools *pools, uint32_t stack, int64_t trace_duration)
{
	return idle_threads_wait_at(pools, stack, trace_duration) &&
	       pools->places.items[stack].awaits_work && pools->places.items[stack].threads > 1;
}

bool is_locking_call(const char *call)
{
	return !fnmatch("@(pthread_@(mutex|rwlock|spin)_*|mtx_*|lock|flock*|lockf*|fcntl*)", call,
			FNM_EXTMATCH);
}
