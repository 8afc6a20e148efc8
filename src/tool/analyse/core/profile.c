/* SPDX-License-Identifier: MIT */
#include "tool/analyse/core/profile.h"

_Static_assert(MEASURE_COUNT <= 32, "a set of analysers has 32 bits");

static void add_analyser(struct profile *profile, enum quantity measure, size_t place)
{
	const struct analyser *analyser = profile->analysers[place] = measures[measure]->analyser;

	profile->states[measure] = xcalloc(1, analyser->state_size ?: 1);
	for (enum event_kind kind = 0; kind < EVENT_KIND_COUNT; kind++)
		profile->takers[kind] |= (uint32_t) (analyser->kinds >> kind & 1) << place;
}

void profile_init_part(struct profile *profile, const struct trace_info *trace,
		       const struct selection *selection)
{
	*profile = (struct profile){ .trace = trace };
	selector_init(&profile->selector, selection, trace);
	for (enum quantity measure = 0, count = 0; measure < MEASURE_COUNT; measure++) {
		if (first_of_analyser(measure) != measure)
			profile->states[measure] = profile->states[first_of_analyser(measure)];
		else if (measures[measure]->analyser)
			add_analyser(profile, measure, count++);
	}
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

void profile_decline(struct profile *profile, const struct analyser *analyser, enum event_kind kind)
{
	for_each_analyser(each, profile) {
		if (*each == analyser)
			profile->takers[kind] &= ~(UINT32_C(1) << (each - profile->analysers));
	}
}

static void deinit_one(struct profile *profile)
{
	for (enum quantity measure = 0; measure < MEASURE_COUNT; measure++) {
		if (!profile->states[measure] || first_of_analyser(measure) != measure)
			continue;
		if (measures[measure]->analyser->free_state)
			measures[measure]->analyser->free_state(profile->states[measure]);
		free(profile->states[measure]);
	}
	vector_deinit(&profile->sites);
	vector_deinit(&profile->first_sites);
	hash_map_deinit(&profile->sites_by_key);
	vector_deinit(&profile->variances);
	vector_deinit(&profile->activities);
	vector_deinit(&profile->releases);
	hash_map_deinit(&profile->releases_by_key);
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
					uint32_t label, uint32_t group, uint32_t part,
					bool is_allocation)
{
	uint32_t *number = annotation_at(&profile->first_sites, stack);
	const struct site *first = *number ? &profile->sites.items[*number - 1] : NULL;

	if (first && (first->event != event || first->label != label || first->group != group ||
		      first->part != part))
		number = hash_map_slot(
			&profile->sites_by_key,
			hash_pair_key(stack, event) ^
				hash_number(hash_pair_key(group, label) + hash_number(part)));
	if (!*number) {
		vector_push(&profile->sites, (struct site){ .stack = stack,
							    .event = event,
							    .label = label,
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
		return bin_of(GROUP_SIZE, event_size(event));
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
	return find_site(profile, stack, event->name, event->label,
			 unlikely(profile->grouping) ? group_of(profile, event) : 0, part,
			 event_kind_allocates(event->kind));
}

uint32_t profile_site(struct profile *profile, uint32_t stack, const struct event *event)
{
	return unlikely(profile->choose_site) ? profile->choose_site(profile, stack, event)
					      : profile_site_in_part(profile, stack, event, 0);
}

uint32_t profile_site_in_group(struct profile *profile, uint32_t number, uint32_t group)
{
	const struct site *site = &profile->sites.items[number - 1];

	return find_site(profile, site->stack, site->event, site->label, group, site->part,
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

	if (likely(!event_kind_is_from_outside(event->kind)))
		activity->last_time = event->time;
	activity->has_ended_process |= event->kind == EVENT_PROCESS_END;
	if (profile->before_event)
		profile->before_event(profile, event);
	if (selector_takes(&profile->selector, event)) {
		if (!profile->grouping && !profile->choose_site)
			site = profile_first_site(profile, event->stack, event->name, event->label);
		site = site ?: profile_site(profile, event->stack, event);
		profile_count(profile, site, MEASURE_EVENTS, !event->age);
		if (profile->observer.event)
			profile->observer.event(profile->observer.data, event);
	}
	for (uint32_t takers = profile->takers[event->kind]; takers; takers &= takers - 1)
		profile->analysers[__builtin_ctz(takers)]->add_event(profile, event, site);
}

void profile_add(struct profile *profile, const struct event *event)
{
	add_to_one(profile, event);
	if (profile->overlooked)
		add_to_one(profile->overlooked, event);
}

void profile_show_open_spans(const struct profile *profile)
{
	for_each_analyser(analyser, profile) {
		if ((*analyser)->show_open_spans)
			(*analyser)->show_open_spans(profile);
	}
}

bool profile_can_measure(const struct profile *profile, enum quantity measure)
{
	const struct measure *about = measures[measure];

	return about->is_available ? about->is_available(profile)
				   : trace_has(profile->trace, about->source);
}
