#include "tool/analysis/time/idle_pools.h"

#include <fnmatch.h>

#include "tool/model/call_tree.h"

#define AWAITS_WORK \
	"@(pthread_cond_*|cnd_*|sem_*|futex|*poll*|*select|accept*|mq_*receive|msgrcv|eventfd_read)"

void idle_pools_deinit(struct idle_pools *pools)
{
	vector_deinit(&pools->places);
	hash_map_deinit(&pools->seen);
}

void idle_pools_add(struct idle_pools *pools, const struct event *wait, const char *call)
{
	struct waiting_place *place;
	uint32_t *seen;

	if (is_root(wait->stack) || fnmatch(AWAITS_WORK, call, FNM_EXTMATCH))
		return;
	place = annotation_at(&pools->places, wait->stack);
	seen = hash_map_slot(&pools->seen, hash_pair_key(wait->stack, wait->thread->number));
	place->time_waited += (double) wait->size;
	place->threads += !*seen;
	*seen = true;
}

bool idle_pools_hold(const struct idle_pools *pools, uint32_t stack, int64_t trace_duration)
{
	const struct waiting_place *place =
		stack < pools->places.count ? &pools->places.items[stack] : NULL;

	return place && place->threads > 1 &&
	       2 * place->time_waited >= (double) place->threads * (double) trace_duration;
}
