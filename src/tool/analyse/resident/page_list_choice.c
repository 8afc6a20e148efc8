/* SPDX-License-Identifier: MIT */
#include "tool/analyse/resident/page_list_choice.h"

#include <sys/param.h>

enum {
	/*
	 * RSS often stays at its peak while the heap shrinks. The first round that comes this close
	 * to the highest is chosen, so that a few pages cannot decide which of the two is shown.
	 */
	PEAK_TOLERANCE_DIVISOR = 200
};

struct round_total {
	uint64_t round;
	int64_t time, rss, pss, buffers;
	unsigned processes;
};

typedef VECTOR(struct round_total) round_list;

bool page_lists_add(void *data, const struct event *event)
{
	const struct process *process = event->thread->process;
	struct trace_info *trace = data;
	struct found_page_list *last =
		trace->page_lists.count ? &trace->page_lists.items[trace->page_lists.count - 1]
					: NULL;

	if (event->kind == EVENT_PAGE_LIST_FORK)
		vector_push(&trace->forks,
			    (struct listed_fork){ event->page_list_fork.id, process->number,
						  event->page_list_fork.is_child });
	else if (event->kind == EVENT_PAGE_LIST && !process->end_time)
		vector_push(&trace->page_lists,
			    (struct found_page_list){
				    event->page_list.round, event->time, process->key.pid,
				    event->page_list.rss, event->page_list.pss,
				    event->page_list.buffers, process->number, false });
	else if (event->kind == EVENT_PAGE_LIST_END && last && last->process == process->number)
		last->is_whole = true;
	return true;
}

static bool is_chosen(const struct selector *selector, const struct found_page_list *page_list)
{
	return page_list->is_whole && id_list_holds(&selector->selection->pids, page_list->pid);
}

static round_list list_rounds(const struct selector *selector)
{
	struct hash_map places = { 0 };
	round_list rounds = { 0 };

	vector_for_each(page_list, &selector->trace->page_lists) {
		uint32_t *place = is_chosen(selector, page_list)
					  ? hash_map_slot(&places, page_list->round)
					  : NULL;
		struct round_total *total;

		if (!place)
			continue;
		if (!*place || !rounds.items) {
			vector_push(&rounds, (struct round_total){ .round = page_list->round });
			*place = rounds.count;
		}
		total = &rounds.items[*place - 1];
		total->time = page_list->time;
		total->rss = MIN(total->rss + page_list->rss, INT64_MAX / 4);
		total->pss = MIN(total->pss + page_list->pss, INT64_MAX / 4);
		total->buffers = MIN(total->buffers + page_list->buffers, INT64_MAX / 4);
		total->processes++;
	}
	hash_map_deinit(&places);
	return rounds;
}

/* The tracer's buffers fill as the program frees its blocks, which must not move the peak. */
static int64_t height_of(const struct round_total *total)
{
	return (total->processes > 1 ? total->pss : total->rss) - total->buffers;
}

static bool is_in_time(const struct selector *selector, const struct round_total *total)
{
	return total->time >= selector->begin && total->time <= selector->end;
}

/* Goes through the forks backwards, from the round's processes to their ancestors. */
static void find_forks(const struct selector *selector, struct page_list_choice *choice)
{
	const struct trace_info *trace = selector->trace;
	struct hash_map heirs = { 0 };

	vector_for_each(page_list, &trace->page_lists) {
		if (page_list->round == choice->round && is_chosen(selector, page_list))
			*hash_map_slot(&heirs, page_list->process) = true;
	}
	for (size_t i = trace->forks.count; i--;) {
		const struct listed_fork *fork = &trace->forks.items[i];

		if (fork->is_child && hash_map_get(&heirs, fork->process))
			*hash_map_slot(&choice->forks, fork->id) = true;
		else if (!fork->is_child && hash_map_get(&choice->forks, fork->id))
			*hash_map_slot(&heirs, fork->process) = true;
	}
	hash_map_deinit(&heirs);
}

struct page_list_choice page_list_choose(const struct selector *selector)
{
	const bool is_at_end = selector->selection->end.origin;
	const struct round_total *chosen = NULL;
	round_list rounds = list_rounds(selector);
	struct page_list_choice choice = { 0 };
	int64_t highest = 0;

	vector_for_each(total, &rounds) {
		if (!is_in_time(selector, total))
			continue;
		highest = MAX(highest, height_of(total));
		choice.highest_rss = MAX(choice.highest_rss, total->rss);
	}
	vector_for_each(total, &rounds) {
		if (is_in_time(selector, total) &&
		    (is_at_end ||
		     (!chosen && height_of(total) >= highest - highest / PEAK_TOLERANCE_DIVISOR)))
			chosen = total;
	}
	if (chosen) {
		choice.round = chosen->round;
		choice.time = chosen->time;
		choice.processes = chosen->processes;
		choice.rss = chosen->rss;
		find_forks(selector, &choice);
	}
	vector_deinit(&rounds);
	return choice;
}
