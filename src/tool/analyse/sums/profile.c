/* SPDX-License-Identifier: MIT */
#include "tool/analyse/sums/profile.h"

#include "tool/analyse/sums/profile_memory.h"
#include "tool/analyse/sums/profile_resources.h"
#include "tool/analyse/sums/time/profile_time.h"
#include "tool/analyse/sums/time/wait_accounts.h"

void profile_init_part(struct profile *profile, const struct trace_info *trace,
		       const struct selection *selection)
{
	*profile = (struct profile){ .trace = trace };
	selector_init(&profile->selector, selection, trace);
}

void profile_init(struct profile *profile, const struct trace_info *trace,
		  const struct selection *selection)
{
	profile_init_part(profile, trace, selection);
	if (selection->focus.count) {
		profile->overlooked = xcalloc(1, sizeof(*profile));
		profile_init_part(profile->overlooked, trace, selection);
		profile->overlooked->selector.takes_overlooked = true;
	}
}

static void deinit_one(struct profile *profile)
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
	vector_for_each(scan, &profile->scans)
		vector_deinit(&scan->lost);
	vector_deinit(&profile->variances);
	vector_deinit(&profile->series);
	hash_map_deinit(&profile->series_by_key);
	vector_deinit(&profile->scans);
	hash_map_deinit(&profile->origins_by_block);
	hash_map_deinit(&profile->origins_by_key);
	hash_map_deinit(&profile->weights_carried);
	vector_deinit(&profile->origins);
	hash_map_deinit(&profile->releases_by_key);
	vector_deinit(&profile->releases);
	hash_map_deinit(&profile->resources_by_key);
	vector_deinit(&profile->resources);
	field_value_deinit(&profile->field);
	vector_deinit(&profile->heaps);
	vector_deinit(&profile->spaces);
	vector_deinit(&profile->activities);
	vector_deinit(&profile->sites);
	vector_deinit(&profile->first_sites);
	hash_map_deinit(&profile->sites_by_key);
	hash_map_deinit(&profile->heaps_by_key);
	vector_deinit(&profile->births);
	hash_map_deinit(&profile->births_by_block);
	vector_deinit(&profile->joinable_threads);
	vector_deinit(&profile->thread_table_bytes);
	hash_map_deinit(&profile->joinable_by_handle);
	bad_frees_deinit(&profile->bad_frees);
	lock_table_deinit(&profile->locks);
	idle_pools_deinit(&profile->pools);
	lock_step_deinit(&profile->lock_step);
	inheritance_deinit(&profile->inheritance);
	vector_deinit(&profile->allocator_totals);
	selector_deinit(&profile->selector);
}

void profile_deinit(struct profile *profile)
{
	if (profile->overlooked)
		deinit_one(profile->overlooked);
	free(profile->overlooked);
	deinit_one(profile);
}

static ALWAYS_INLINE uint32_t find_site(struct profile *profile, uint32_t stack, uint32_t event,
					uint32_t heap, uint32_t group, uint32_t part,
					bool is_allocation)
{
	uint32_t *number = annotation_at(&profile->first_sites, stack);
	const struct site *first = *number ? &profile->sites.items[*number - 1] : NULL;

	if (first && (first->event != event || first->heap != heap || first->group != group ||
		      first->part != part))
		number = hash_map_slot(
			&profile->sites_by_key,
			hash_pair_key(stack, event) ^
				hash_number(hash_pair_key(group, heap) + hash_number(part)));
	if (!*number) {
		vector_push(&profile->sites, (struct site){ .stack = stack,
							    .event = event,
							    .heap = heap,
							    .group = group,
							    .part = part,
							    .is_allocation = is_allocation });
		*number = profile->sites.count;
	}
	return *number;
}

static uint32_t group_of(const struct profile *profile, const struct event *event)
{
	switch (profile->grouping) {
	case GROUP_THREAD:
		return event->thread->number;
	case GROUP_PROCESS:
		return event->thread->process->number;
	case GROUP_SIZE:
		return bin_of(GROUP_SIZE, event->size);
	case GROUP_LIFETIME:
		return ENDLESS_BIN;
	case GROUP_FIELD:
		return selector_group(&profile->selector, event);
	default:
		return 0;
	}
}

uint32_t profile_site_in_part(struct profile *profile, uint32_t stack, const struct event *event,
			      uint32_t part)
{
	return find_site(profile, stack, event->name, event->heap,
			 unlikely(profile->grouping) ? group_of(profile, event) : 0, part,
			 event->kind == EVENT_ALLOC || event->kind == EVENT_REALLOC);
}

uint32_t profile_site(struct profile *profile, uint32_t stack, const struct event *event)
{
	return unlikely(profile->choose_site) ? profile->choose_site(profile, stack, event)
					      : profile_site_in_part(profile, stack, event, 0);
}

uint32_t profile_site_in_group(struct profile *profile, uint32_t number, uint32_t group)
{
	const struct site *site = &profile->sites.items[number - 1];

	return find_site(profile, site->stack, site->event, site->heap, group, site->part,
			 site->is_allocation);
}

struct holding *profile_released(struct profile *profile, uint32_t site, uint32_t stack)
{
	uint32_t *number = hash_map_slot(&profile->releases_by_key, hash_pair_key(site, stack));

	if (!*number) {
		vector_push(&profile->releases, (struct release){ site, stack, { 0 } });
		*number = profile->releases.count;
	}
	return &profile->releases.items[*number - 1].freed;
}

static void add_to_one(struct profile *profile, const struct event *event)
{
	struct thread_activity *activity =
		annotation_at(&profile->activities, event->thread->number);
	uint32_t site = 0;

	activity->last_time = event->time;
	if (activity->calls.count)
		profile_pass_time(profile, activity, event);
	if (selector_takes(&profile->selector, event)) {
		if (!profile->grouping && !profile->choose_site)
			site = profile_first_site(profile, event->stack, event->name, event->heap);
		site = site ?: profile_site(profile, event->stack, event);
		profile_count(profile, site, MEASURE_EVENTS, !event->age);
		if (profile->observer.event)
			profile->observer.event(profile->observer.data, event);
	}
	switch (event->kind) {
	case EVENT_ALLOC:
	case EVENT_REALLOC:
	case EVENT_FREE:
		(unlikely(event->is_resource)
			 ? profile_add_resource_event
			 : profile_add_heap_event)(profile, activity, event, site);
		break;
	case EVENT_THREAD_CREATE:
	case EVENT_THREAD_RELEASE:
		profile_add_thread_event(profile, event, site != 0);
		break;
	case EVENT_MMAP:
	case EVENT_MREMAP:
	case EVENT_MUNMAP:
		profile_add_mapping_event(profile, event, event->only_releases ? 0 : site);
		break;
	case EVENT_CPU_SAMPLE:
		profile_add_cpu_sample(profile, event, site);
		break;
	case EVENT_PHASE_PROBE:
		lock_step_add_probe(&profile->lock_step, event);
		break;
	case EVENT_WAIT:
		profile_add_wait(profile, &activity->waits, event, site);
		break;
	case EVENT_WAIT_BEGIN:
		profile_begin_wait(profile, &activity->waits, event);
		break;
	case EVENT_WAIT_ACCOUNT:
		profile_add_wait_account(profile, &activity->waits, event);
		break;
	case EVENT_MAPPING_ACCOUNT:
		profile_add_mapping_account(profile, event);
		break;
	case EVENT_ALLOCATOR_TOTAL:
		profile_add_allocator_total(profile, event);
		break;
	case EVENT_LOCK_REQUEST:
	case EVENT_LOCK_ACQUIRED:
	case EVENT_LOCK_RELEASE:
		profile_add_lock_event(profile, activity, event, site);
		break;
	case EVENT_FUNCTION_ENTRY:
	case EVENT_FUNCTION_EXIT:
		profile_add_call_event(profile, activity, event);
		break;
	case EVENT_SCAN:
	case EVENT_SCAN_FORK:
	case EVENT_SCAN_DOUBT:
		profile_add_scan_event(profile, event);
		break;
	case EVENT_TRACEPOINT:
		if (event->has_provider_stack && activity->waits.checked)
			activity->waits.checked = event->time;
		break;
	case EVENT_PROCESS:
		/* A child may not record while it is set up, so its account begins without a word.
		 */
		if (event->thread->process->is_fork && profile->trace->has_wait_accounts)
			activity->waits.checked = activity->waits.checked ?: event->time;
		break;
	case EVENT_PROCESS_END:
		activity->has_ended_process = true;
		break;
	default:
		break;
	}
}

void profile_add(struct profile *profile, const struct event *event)
{
	add_to_one(profile, event);
	if (profile->overlooked)
		add_to_one(profile->overlooked, event);
}

bool profile_can_measure(const struct profile *profile, enum quantity measure)
{
	enum event_kind source = measures[measure].source;

	if (measure == MEASURE_DURATION)
		return profile->selector.selection->wants_durations;
	if (measure == MEASURE_STRAY_CLOSES || measure == MEASURE_DOUBLE_CLOSES)
		return profile_counts_resources(profile);
	if (measure == MEASURE_GROWTH && !profile_follows_growth(profile))
		return false;
	/* Of a program that has ended, it says little that the leaks do not. */
	if (measure == MEASURE_LIVE && !profile->selector.selection->wants_live &&
	    !profile->trace->sample_interval && !trace_has_running_process(profile->trace))
		return false;
	/* A session can enable these events, and have no process that fires them. */
	if (measure == MEASURE_WAIT)
		return profile->trace->has_watched_waits;
	if (measure == MEASURE_CPU)
		return profile->trace->has_watched_cpu;
	if (measure_is_of_heap(measure) && profile_counts_resources(profile))
		return source == EVENT_ALLOC;
	return measure == MEASURE_EVENTS || trace_has(profile->trace, source) ||
	       (source == EVENT_ALLOC && trace_has(profile->trace, EVENT_REALLOC));
}
