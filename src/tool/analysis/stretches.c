#include "tool/analysis/stretches.h"

/* A stretch's site has no stack to tell afterwards whose its blocks are. */
static bool counts_as_leak(struct stretch_profile *profile, uint32_t stack,
			   const struct event *event)
{
	uint32_t *answer =
		hash_map_slot(&profile->leaks_by_site,
			      hash_pair_key(stack, event->name) ^ hash_number(event->heap));

	if (!*answer)
		*answer = would_be_leak(&profile->profile, profile->suppressions, stack, event) ? 1
												: 2;
	return *answer == 1;
}

static uint32_t choose_stretch(struct profile *profile, uint32_t stack, const struct event *event)
{
	struct stretch_profile *whole = (struct stretch_profile *) profile;
	uint32_t number = selector_stretch(&profile->selector, event->thread);

	if (!number || (whole->measure == MEASURE_LEAKS && !counts_as_leak(whole, stack, event)))
		return 0;
	(void) annotation_at(&profile->sites, number - 1);
	return number;
}

void stretch_profile_init(struct stretch_profile *profile, const struct recording *recording,
			  const struct selection *selection, enum quantity measure,
			  const struct suppressions *suppressions)
{
	*profile = (struct stretch_profile){ .measure = measure, .suppressions = suppressions };
	profile_init_part(&profile->profile, recording, selection);
	profile->profile.choose_site = choose_stretch;
}

void stretch_profile_deinit(struct stretch_profile *profile)
{
	profile_deinit(&profile->profile);
	hash_map_deinit(&profile->leaks_by_site);
	vector_deinit(&profile->stretches);
}

void stretch_profile_add(struct stretch_profile *profile, const struct event *event)
{
	struct selector *selector = &profile->profile.selector;
	uint32_t before = selector_stretch(selector, event->thread), after;
	struct stretch *open = before ? &profile->stretches.items[before - 1] : NULL;

	profile_add(&profile->profile, event);
	after = selector_stretch(selector, event->thread);
	if (open && !open->has_ended &&
	    (after != before || !selector_is_between(selector, event->thread))) {
		open->has_ended = true;
		open->end = event->time;
	}
	if (after > profile->stretches.count)
		vector_push(&profile->stretches, (struct stretch){ .thread = event->thread,
								   .start = event->time,
								   .number = after });
}

/* A stretch's peak is that of its own blocks, whenever the process had its own. */
static void take_own_peaks(stretch_list *stretches, const struct ledger *ledger)
{
	vector_for_each(account, &ledger->accounts) {
		struct stretch *stretch = &stretches->items[account->site - 1];

		if (account->own_peak > stretch->value)
			stretch->value = account->own_peak;
	}
}

static void take_values(stretch_list *stretches, const struct profile *profile,
			enum quantity measure, const struct suppressions *suppressions)
{
	struct sums sums;

	if (measure == MEASURE_PEAK) {
		vector_for_each(heap, &profile->heaps)
			take_own_peaks(stretches, &(*heap)->ledger);
	} else if (measure == MEASURE_MAPPED) {
		vector_for_each(space, &profile->spaces) {
			if (*space)
				take_own_peaks(stretches, &(*space)->ledger);
		}
	} else {
		sums_init(&sums, profile, suppressions);
		for (size_t i = 0; i < sums.sites.count; i++)
			stretches->items[i].value = sums.sites.items[i].sums[measure];
		sums_deinit(&sums);
	}
}

static int64_t value_of(const struct stretch *stretch)
{
	return stretch->value;
}

static int64_t duration_of(const struct stretch *stretch)
{
	return stretch->end - stretch->start;
}

static int compare_durations(const void *left, const void *right)
{
	const struct stretch *a = left, *b = right;

	if (duration_of(a) != duration_of(b))
		return duration_of(a) < duration_of(b) ? 1 : -1;
	return (a->number > b->number) - (a->number < b->number);
}

static int compare_values(const void *left, const void *right)
{
	const struct stretch *a = left, *b = right;

	if (a->value != b->value)
		return a->value < b->value ? 1 : -1;
	return compare_durations(a, b);
}

static struct spread sort_and_spread(stretch_list *list, int (*compare)(const void *, const void *),
				     int64_t (*key)(const struct stretch *))
{
	qsort(list->items, list->count, sizeof(*list->items), compare);
	return (struct spread){ key(&list->items[list->count / 2]),
				key(&list->items[list->count / 100]), key(&list->items[0]) };
}

struct stretch_ranking rank_stretches(const struct stretch_profile *profile)
{
	struct stretch_ranking ranking = { 0 };

	vector_for_each(stretch, &profile->stretches) {
		struct stretch copy = *stretch;

		copy.end = copy.has_ended ? copy.end : profile->profile.recording->last_time;
		vector_push(&ranking.stretches, copy);
	}
	if (!ranking.stretches.count)
		return ranking;
	/* Suppressed leaks have been given no site already. */
	take_values(&ranking.stretches, &profile->profile, profile->measure,
		    profile->measure == MEASURE_LOST ? profile->suppressions
						     : &(struct suppressions){ 0 });
	ranking.durations = sort_and_spread(&ranking.stretches, compare_durations, duration_of);
	ranking.values = sort_and_spread(&ranking.stretches, compare_values, value_of);
	return ranking;
}
