/* SPDX-License-Identifier: MIT */
#include "tool/analyse/rank/stretches.h"

enum {
	IS_INCLUDED = 1,
	IS_EXCLUDED,
};

/* A segment's site has no stack, so what depends on the stack must be decided as each event comes.
 */
static bool is_set_aside(struct stretch_profile *profile, uint32_t stack, const struct event *event)
{
	const struct measure *about = measures[profile->measure];
	uint32_t *answer;

	if (about->traits & IS_PEAK)
		return event->kind != EVENT_TRACEPOINT &&
		       !(about->analyser->kinds & KIND_BIT(event->kind));
	if (!about->excludes)
		return false;
	answer = hash_map_slot(&profile->exclusions,
			       hash_pair_key(stack, event->name) ^ hash_number(event->label));
	if (!*answer)
		*answer = about->excludes(&profile->profile, profile->suppressions, stack, event)
				  ? IS_EXCLUDED
				  : IS_INCLUDED;
	return *answer == IS_EXCLUDED;
}

static uint32_t choose_segment(struct profile *profile, uint32_t stack, const struct event *event)
{
	struct stretch_profile *whole = (struct stretch_profile *) profile;
	struct site site = {
		.part = annotation_at(&whole->threads, event->thread->number)->segment
	};
	uint32_t *number;

	if (!site.part)
		return 0;
	site.group = is_set_aside(whole, stack, event) ? SITE_SET_ASIDE : 0;
	site.label = event->kind == EVENT_ALLOC && measure_is(whole->measure, IS_PEAK)
			     ? event->label
			     : 0;
	number = site.group || site.label
			 ? hash_map_slot(&whole->other_sites,
					 hash_pair_key(site.part, site.group ? 0 : site.label))
			 : &whole->segments.items[site.part - 1].site;
	if (!*number) {
		vector_push(&profile->sites, site);
		*number = profile->sites.count;
	}
	return *number;
}

static void cut_segment(struct stretch_profile *profile, const struct thread *thread)
{
	struct thread_stretches *open = &profile->threads.items[thread->number];

	if (open->depth)
		vector_push(&profile->segments,
			    (struct segment){ thread->number, open->innermost, open->depth, 0 });
	open->segment = open->depth ? profile->segments.count : 0;
}

static void open_stretch(void *data, const struct open_stretch *opened, const struct event *event)
{
	struct stretch_profile *profile = data;
	struct thread_stretches *open = annotation_at(&profile->threads, event->thread->number);

	vector_push(&profile->stretches,
		    (struct stretch){ .thread = event->thread,
				      .start = event->time,
				      .number = opened->number,
				      .group = opened->group,
				      .event = event->name,
				      .outer = open->innermost,
				      .first_segment = profile->segments.count + 1 });
	open->innermost = opened->number;
	open->depth++;
	cut_segment(profile, event->thread);
}

static void close_stretch(void *data, const struct open_stretch *closed, int64_t time)
{
	struct stretch_profile *profile = data;
	struct thread_stretches *open = &profile->threads.items[closed->thread->number];
	struct stretch *stretch = &profile->stretches.items[closed->number - 1];

	stretch->has_ended = true;
	stretch->end = time;
	stretch->last_segment = open->segment;
	open->depth--;
	while (open->innermost && profile->stretches.items[open->innermost - 1].has_ended)
		open->innermost = profile->stretches.items[open->innermost - 1].outer;
	cut_segment(profile, closed->thread);
}

static void change_holding(struct stretch_profile *profile, struct stretch *stretch, uint32_t heap,
			   int64_t change)
{
	uint32_t *number =
		hash_map_slot(&profile->held_by_key, hash_pair_key(stretch->number, heap));

	if (!*number || !profile->held.items) {
		vector_push(&profile->held, 0);
		*number = profile->held.count;
	}
	profile->held.items[*number - 1] += change;
	stretch->peak = MAX(stretch->peak, profile->held.items[*number - 1]);
}

/* A stretch's peak is that of its own blocks, whenever the process had its own. */
static void follow_peaks(void *data, uint32_t site_number, struct holding change)
{
	struct stretch_profile *profile = data;
	const struct site *site = &profile->profile.sites.items[site_number - 1];
	const struct segment *segment = &profile->segments.items[site->part - 1];
	uint32_t number = segment->innermost, left = site->group ? 0 : segment->depth;

	for (unsigned steps = 0; left && steps < MOST_OVERLAPPING_PEAKS; steps++) {
		struct stretch *stretch = &profile->stretches.items[number - 1];

		if (!stretch->has_ended || stretch->last_segment >= site->part) {
			change_holding(profile, stretch, site->label, change.bytes);
			left--;
		}
		number = stretch->outer;
	}
	profile->misses_peaks |= left != 0;
}

void stretch_profile_init(struct stretch_profile *profile, const struct trace_info *trace,
			  const struct selection *selection, enum quantity measure,
			  const struct suppressions *suppressions)
{
	*profile = (struct stretch_profile){ .measure = measure,
					     .suppressions = suppressions,
					     .ledger_observer = { follow_peaks, profile } };
	profile_init_part(&profile->profile, trace, selection);
	profile->profile.choose_site = choose_segment;
	profile->profile.selector.stretches.listener =
		(struct stretch_listener){ open_stretch, close_stretch, profile };
	if (measure_is(measure, IS_PEAK))
		profile->profile.observer.ledgers = &profile->ledger_observer;
}

void stretch_profile_deinit(struct stretch_profile *profile)
{
	profile_deinit(&profile->profile);
	hash_map_deinit(&profile->exclusions);
	hash_map_deinit(&profile->other_sites);
	hash_map_deinit(&profile->held_by_key);
	vector_deinit(&profile->stretches);
	vector_deinit(&profile->segments);
	vector_deinit(&profile->threads);
	vector_deinit(&profile->held);
}
