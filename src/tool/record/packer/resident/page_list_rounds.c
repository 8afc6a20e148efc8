/* SPDX-License-Identifier: MIT */
#include "tool/record/packer/resident/page_list_rounds.h"

#include <sys/param.h>
#include <time.h>

#define SHORTEST_INTERVAL UINT64_C(200000000)
#define LONGEST_INTERVAL UINT64_C(5000000000)

enum {
	/* The interval grows with the recording, so that a long one does not fill the disk. */
	INTERVALS_PER_AGE = 20,
	/* The pause after a round, as a multiple of its cost. A peak may not last, so it waits
	 * less. */
	USUAL_PAUSE = 50,
	PAUSE_BEFORE_PEAK = 10,
};

bool page_list_rounds_are_due(struct page_list_rounds *rounds, uint64_t now, uint64_t rss,
			      bool has_changed)
{
	const uint64_t pause = now - rounds->last_end, highest = rounds->highest_rss;
	const uint64_t interval =
		MIN(MAX((now - rounds->first_start) / INTERVALS_PER_AGE, SHORTEST_INTERVAL),
		    LONGEST_INTERVAL);
	const bool is_still_rising = rss > rounds->last_rss + rss / 1000;

	rounds->last_rss = rss;
	rounds->changed_since = has_changed ? rounds->changed_since ?: now : 0;
	if (rss > highest + highest / 200 && !is_still_rising)
		return pause >= PAUSE_BEFORE_PEAK * rounds->cost;
	/* The interval runs from the change, or a page list would catch each process as it shuts
	 * down.
	 */
	return pause >= USUAL_PAUSE * rounds->cost &&
	       (rss > highest + highest / 10 ||
		(has_changed && now - rounds->changed_since >= interval));
}

static uint64_t thread_cpu_time(void)
{
	struct timespec time;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return time.tv_sec * UINT64_C(1000000000) + time.tv_nsec;
}

static void *take_page_lists(void *data)
{
	struct page_list_rounds *rounds = data;
	const uint64_t start = thread_cpu_time();

	for (size_t i = 0; i < rounds->page_lists.count; i++) {
		page_list_take(&rounds->page_lists.items[i], rounds->round, rounds->opener);
		store_release(&rounds->taken, i + 1);
	}
	rounds->cost = thread_cpu_time() - start;
	return NULL;
}

void page_list_rounds_begin(struct page_list_rounds *rounds, uint64_t now)
{
	rounds->round = now;
	rounds->changed_since = 0;
	rounds->first_start = rounds->first_start ?: now;
	rounds->highest_rss = MAX(rounds->highest_rss, rounds->last_rss);
	rounds->taken = rounds->written = 0;
	rounds->has_thread = !pthread_create(&rounds->thread, NULL, take_page_lists, rounds);
	if (!rounds->has_thread)
		take_page_lists(rounds);
}

void page_list_rounds_write(struct page_list_rounds *rounds, struct batch_writer *writer,
			    uint64_t now)
{
	if (!rounds->round)
		return;
	while (rounds->written < load_acquire(&rounds->taken))
		page_list_write(&rounds->page_lists.items[rounds->written++], writer);
	if (rounds->written < rounds->page_lists.count)
		return;
	if (rounds->has_thread)
		pthread_join(rounds->thread, NULL);
	rounds->page_lists.count = 0;
	rounds->round = 0;
	rounds->last_end = now;
}
