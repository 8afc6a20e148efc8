/* SPDX-License-Identifier: MIT */
#include "tool/analyse/time/lock_step.h"

#include <math.h>

#include "tool/model/call_tree.h"

/* Rayleigh's statistic. Independent phases give more than this once in 1.2 million tests. */
#define LEAST_SIGNIFICANCE 14
/* The square of the phases' mean length, which is 1 if all are equal. Less misleads little. */
#define LEAST_CONCENTRATION 0.15

enum {
	/* The places that keep step must have one in so many of their thread's probes. */
	LEAST_SHARE = 10
};

void lock_step_deinit(struct lock_step *finder)
{
	vector_deinit(&finder->places);
	vector_deinit(&finder->threads);
	hash_map_deinit(&finder->places_by_key);
}

void lock_step_add_probe(struct lock_step *finder, const struct event *probe)
{
	const uint32_t thread = probe->thread->number;
	uint32_t *number = hash_map_slot(&finder->places_by_key,
					 hash_pair_key(thread, probe->phase_probe.place));
	const double angle = 2 * M_PI * (double) probe->phase_probe.phase /
			     (double) (probe->phase_probe.tick ?: 1);
	struct probed_place *place;

	if (!*number) {
		vector_push(&finder->places, (struct probed_place){ .thread = thread });
		*number = finder->places.count;
	}
	place = &finder->places.items[*number - 1];
	place->count++;
	annotation_at(&finder->threads, thread)->probes++;
	for (int i = 0; i < PHASE_HARMONICS; i++) {
		place->cosines[i] += (float) cos((i + 1) * angle);
		place->sines[i] += (float) sin((i + 1) * angle);
	}
}

void lock_step_add_sample(struct lock_step *finder, const struct event *sample)
{
	annotation_at(&finder->threads, sample->thread->number)->time_by_tick +=
		sample->cpu_sample.duration;
}

static bool keeps_step(const struct probed_place *place)
{
	for (int i = 0; i < PHASE_HARMONICS; i++) {
		const double statistic =
			(pow(place->cosines[i], 2) + pow(place->sines[i], 2)) / place->count;

		if (statistic > LEAST_SIGNIFICANCE &&
		    statistic > LEAST_CONCENTRATION * place->count)
			return true;
	}
	return false;
}

int64_t lock_step_time(const struct lock_step *finder)
{
	uint64_t *in_step = xcalloc(finder->threads.count + 1, sizeof(*in_step));
	int64_t time = 0;

	vector_for_each(place, &finder->places)
		in_step[place->thread] += keeps_step(place) ? place->count : 0;
	for (size_t i = 0; i < finder->threads.count; i++) {
		if (in_step[i] && in_step[i] * LEAST_SHARE >= finder->threads.items[i].probes)
			time += finder->threads.items[i].time_by_tick;
	}
	free(in_step);
	return time;
}
