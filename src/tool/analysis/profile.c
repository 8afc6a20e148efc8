#include "tool/analysis/profile.h"

#include "tool/analysis/profile_memory.h"
#include "tool/analysis/profile_time.h"

void profile_init(struct profile *profile, const struct recording *recording,
		  const struct selection *selection)
{
	*profile = (struct profile){ .recording = recording };
	selector_init(&profile->selector, selection, recording);
}

void profile_deinit(struct profile *profile)
{
	vector_for_each(heap, &profile->heaps) {
		heap_deinit(*heap);
		free(*heap);
	}
	vector_for_each(space, &profile->spaces) {
		if (*space)
			address_space_deinit(*space);
		free(*space);
	}
	vector_for_each(activity, &profile->activities)
		vector_deinit(&activity->calls);
	vector_deinit(&profile->heaps);
	vector_deinit(&profile->spaces);
	vector_deinit(&profile->activities);
	vector_deinit(&profile->sites);
	vector_deinit(&profile->first_sites);
	hash_map_deinit(&profile->sites_by_key);
	hash_map_deinit(&profile->heaps_by_key);
	selector_deinit(&profile->selector);
}

uint32_t profile_site(struct profile *profile, uint32_t stack, const struct event *event)
{
	uint32_t *number = annotation_at(&profile->first_sites, stack);
	const struct site *first = *number ? &profile->sites.items[*number - 1] : NULL;

	if (first && (first->event != event->name || first->heap != event->heap))
		number = hash_map_slot(&profile->sites_by_key, hash_pair_key(stack, event->name) ^
								       hash_number(event->heap));
	if (!*number) {
		vector_push(
			&profile->sites,
			(struct site){ .stack = stack, .event = event->name, .heap = event->heap });
		*number = profile->sites.count;
	}
	return *number;
}

void profile_add(struct profile *profile, const struct event *event)
{
	struct thread_activity *activity =
		annotation_at(&profile->activities, event->thread->number);
	uint32_t site = 0;

	if (activity->calls.count)
		profile_pass_time(profile, activity, event);
	if (selector_takes(&profile->selector, event)) {
		site = profile_site(profile, event->stack, event);
		profile_count(profile, site, MEASURE_EVENTS, 1);
		if (profile->observer.event)
			profile->observer.event(profile->observer.data, event);
	}
	switch (event->kind) {
	case EVENT_ALLOC:
	case EVENT_REALLOC:
	case EVENT_FREE:
		profile_add_heap_event(profile, activity, event, site);
		break;
	case EVENT_MMAP:
	case EVENT_MREMAP:
	case EVENT_MUNMAP:
		profile_add_mapping_event(profile, event, event->only_releases ? 0 : site);
		break;
	case EVENT_LOCK_REQUEST:
	case EVENT_LOCK_ACQUIRED:
		profile_add_lock_event(profile, activity, event, site != 0);
		break;
	case EVENT_FUNCTION_ENTRY:
	case EVENT_FUNCTION_EXIT:
		profile_add_call_event(profile, activity, event);
		break;
	default:
		break;
	}
}

void profile_finish(struct profile *profile, const struct suppressions *suppressions)
{
	const struct call_tree *tree = &profile->recording->stacks->tree;
	uint8_t *roots = xcalloc(tree->nodes.count, 1);

	profile_finish_calls(profile);
	profile_finish_memory(profile, suppressions);
	for (uint32_t node = 0; node < tree->nodes.count; node++)
		roots[node] = is_root(node) ? node : roots[call_tree_caller(tree, node)];
	vector_for_each(site, &profile->sites) {
		for (int i = 0; i < QUANTITY_COUNT; i++)
			profile->totals[i] += site->sums[i];
		profile->events_by_root[roots[site->stack]] += site->sums[MEASURE_EVENTS];
	}
	free(roots);
}

bool profile_can_measure(const struct profile *profile, enum quantity measure)
{
	enum event_kind source = measures[measure].source;

	return measure == MEASURE_EVENTS || recording_has(profile->recording, source) ||
	       (source == EVENT_ALLOC && recording_has(profile->recording, EVENT_REALLOC));
}
