/* SPDX-License-Identifier: MIT */
#include "tool/show/page/rankings.h"

#include <fnmatch.h>
#include <string.h>

enum {
	WORST_LISTED = 20,
	WORST_ESSENTIAL = 3,
	MOST_KINDS_WITH_WORST = 100,
	MOST_PAIRS = 64,
	LIKELY_PAIRS = 4,
	/* After the first pair, the pairs are ranked while they have so many stretches in all. */
	MOST_STRETCHES = 100000,
};

static uint64_t key_of_opening(int64_t time, const struct thread *thread, uint32_t name)
{
	return time ^ hash_number(hash_pair_key(thread->number, name));
}

static void list_stretch(struct rankings *rankings, struct page_ranking *ranking,
			 const struct measured_stretch *measured, enum edge_priority priority)
{
	const struct stretch *stretch = measured->stretch;
	struct listed_stretch listed = { .stretch = *stretch, .priority = priority };
	uint32_t *fields;

	vector_for_each(other, &ranking->worst) {
		if (other->stretch.number == stretch->number) {
			other->priority = MIN(other->priority, priority);
			return;
		}
	}
	memcpy(listed.columns, measured->columns, sizeof(listed.columns));
	if (ranking->each && ranking->each->rows.count)
		listed.kind = string_pool_text(&ranking->each->names, measured->kind);
	vector_push(&ranking->worst, listed);
	fields = hash_map_slot(&rankings->fields_by_event,
			       key_of_opening(stretch->start, stretch->thread, stretch->event));
	if (!*fields) {
		vector_push(&rankings->fields, NULL);
		*fields = rankings->fields.count;
	}
}

static enum edge_priority priority_of(const struct rankings *rankings, size_t place)
{
	if (rankings->list.count >= LIKELY_PAIRS)
		return place ? EDGE_OPTIONAL : EDGE_IMPORTANT;
	return place < WORST_ESSENTIAL ? EDGE_ESSENTIAL : EDGE_IMPORTANT;
}

static int64_t duration_of(const struct measured_stretch *measured)
{
	return measured->columns[COLUMN_DURATION];
}

/* A ranking by another measure need not begin with the slowest stretches. */
static void list_slowest(struct rankings *rankings, struct page_ranking *ranking,
			 const struct stretch_ranking *ranked)
{
	const struct measured_stretch *slowest[WORST_LISTED + 1];
	size_t count = 0;

	vector_for_each(measured, &ranked->stretches) {
		size_t place = count;

		for (; place && duration_of(slowest[place - 1]) < duration_of(measured); place--)
			slowest[place] = slowest[place - 1];
		slowest[place] = measured;
		count += count < WORST_LISTED;
	}
	for (size_t place = 0; place < count; place++)
		list_stretch(rankings, ranking, slowest[place], priority_of(rankings, place));
}

static void list_worst_of_kinds(struct rankings *rankings, struct page_ranking *ranking,
				const struct stretch_ranking *ranked)
{
	VECTOR(bool) is_listed = { 0 };
	size_t count = 0;

	vector_for_each(measured, &ranked->stretches) {
		bool *of_kind = annotation_at(&is_listed, measured->kind);

		if (!*of_kind && count++ < MOST_KINDS_WITH_WORST)
			list_stretch(rankings, ranking, measured, EDGE_IMPORTANT);
		*of_kind = true;
	}
	vector_deinit(&is_listed);
}

/* The bins' limits are 1, 2, 5, 10 and so on, from the shortest stretch's to the longest's. */
static void count_durations(struct page_ranking *ranking, const struct stretch_ranking *ranked)
{
	const int64_t longest = ranked->figures.spreads[COLUMN_DURATION].maximum;
	int64_t shortest = longest, limit;

	vector_for_each(measured, &ranked->stretches)
		shortest = MIN(shortest, duration_of(measured));
	for (limit = round_step(shortest); limit < round_step(longest);
	     limit = round_step(limit + 1))
		vector_push(&ranking->bins, (struct duration_bin){ limit, 0 });
	vector_push(&ranking->bins, (struct duration_bin){ MAX(limit, longest), 0 });
	vector_for_each(measured, &ranked->stretches) {
		struct duration_bin *bin = ranking->bins.items;

		while (bin->limit < duration_of(measured))
			bin++;
		bin->count++;
	}
}

static void add_ranking(struct rankings *rankings, const struct selection *selection,
			const struct stretch_ranking *ranked, const struct stretch_report *each)
{
	struct page_ranking ranking = { selection->opening_event, selection->closing_event, each,
					.whole.after = ranked->figures };

	if (each)
		ranking.whole = each->whole;
	for (size_t place = 0; place < MIN(ranked->stretches.count, WORST_LISTED); place++)
		list_stretch(rankings, &ranking, &ranked->stretches.items[place],
			     priority_of(rankings, place));
	if (each) {
		list_slowest(rankings, &ranking, ranked);
		list_worst_of_kinds(rankings, &ranking, ranked);
	}
	if (ranked->stretches.count)
		count_durations(&ranking, ranked);
	vector_push(&rankings->list, ranking);
}

struct pair {
	const struct tracepoint *opening, *closing;
	size_t likelihood;
};

/* Durations need only the two tracepoints' events, so the log will do in place of the trace. */
static void rank_pair(struct rankings *rankings, const struct report *report,
		      const struct timeline *timeline, const struct pair *pair)
{
	const struct trace_info *trace = report->trace;
	struct selection selection = *report->sums->profile->selector.selection;
	struct stretch_profile profile;
	struct stretch_ranking ranked;
	struct event event = { .kind = EVENT_TRACEPOINT, .stack = ROOT_NO_STACK };

	selection.opening_event = string_pool_text(&trace->stacks->strings, pair->opening->name);
	selection.closing_event = string_pool_text(&trace->stacks->strings, pair->closing->name);
	stretch_profile_init(&profile, trace, &selection, MEASURE_DURATION, report->suppressions);
	vector_for_each(logged, &timeline->log) {
		if (logged->name != pair->opening->name && logged->name != pair->closing->name)
			continue;
		event.name = logged->name;
		event.time = logged->time;
		event.thread = trace->processes.threads.items[logged->thread - 1];
		selector_takes(&profile.profile.selector, &event);
	}
	ranked = rank_stretches(&profile);
	add_ranking(rankings, &selection, &ranked, NULL);
	vector_deinit(&ranked.stretches);
	stretch_profile_deinit(&profile);
}

/*
 * A pair such as request_start and request_end has about as many events of each, and names that
 * begin alike. The word "start" tells its order, or failing that the first event does. After such
 * pairs comes a tracepoint with itself, as in a loop.
 */
static size_t likelihood_of(const struct trace_info *trace, const struct tracepoint *opening,
			    const struct tracepoint *closing)
{
	const char *first = string_pool_text(&trace->stacks->strings, opening->name);
	const char *second = string_pool_text(&trace->stacks->strings, closing->name);
	const uint64_t most = MAX(opening->count, closing->count);
	size_t common = 0;

	if (opening == closing)
		return 1;
	if (most - MIN(opening->count, closing->count) > 1 + most / 10)
		return 0;
	while (first[common] && first[common] == second[common])
		common++;
	return 2 + 4 * common +
	       (fnmatch("*@(start|begin|ent@(er|ry))*", first + common, FNM_EXTMATCH) ? 0 : 2) +
	       (opening->marks.items->logged < closing->marks.items->logged);
}

static int compare_pairs(const void *left, const void *right)
{
	const struct pair *a = left, *b = right;

	if (a->likelihood != b->likelihood)
		return a->likelihood < b->likelihood ? 1 : -1;
	if (a->opening != b->opening)
		return a->opening < b->opening ? 1 : -1;
	return (a->closing < b->closing) - (a->closing > b->closing);
}

static void rank_pairs(struct rankings *rankings, const struct report *report,
		       const struct timeline *timeline)
{
	VECTOR(struct pair) pairs = { 0 };
	uint64_t stretches = 0;

	vector_for_each(opening, &timeline->tracepoints) {
		vector_for_each(closing, &timeline->tracepoints)
			vector_push(&pairs, (struct pair){ opening, closing,
							   likelihood_of(report->trace, opening,
									 closing) });
	}
	if (pairs.count)
		qsort(pairs.items, pairs.count, sizeof(*pairs.items), compare_pairs);
	vector_for_each(pair, &pairs) {
		/* Which of two tracepoints comes first says little if the recording began late. */
		const bool is_likeliest = pair < pairs.items + 2 &&
					  pair->likelihood / 2 == pairs.items->likelihood / 2;

		if (rankings->list.count == MOST_PAIRS ||
		    (!is_likeliest && stretches + pair->opening->count > MOST_STRETCHES))
			continue;
		stretches += is_likeliest ? 0 : pair->opening->count;
		rank_pair(rankings, report, timeline, pair);
	}
	vector_deinit(&pairs);
}

void rankings_init(struct rankings *rankings, const struct report *report,
		   const struct timeline *timeline)
{
	const struct selection *selection = report->sums->profile->selector.selection;

	*rankings = (struct rankings){ 0 };
	if (report->each)
		add_ranking(rankings, selection, &report->each->ranking, report->each);
	/* The log has neither stacks nor fields, by which these options would choose stretches. */
	else if (!selection->opening_event && !selection->focus.count &&
		 !selection->field_tests.count && !report->base && !report->trace->lacks_tid)
		rank_pairs(rankings, report, timeline);
}

void rankings_deinit(struct rankings *rankings)
{
	vector_for_each(ranking, &rankings->list) {
		vector_deinit(&ranking->bins);
		vector_deinit(&ranking->worst);
	}
	vector_deinit(&rankings->list);
	vector_for_each(fields, &rankings->fields)
		free(*fields);
	vector_deinit(&rankings->fields);
	hash_map_deinit(&rankings->fields_by_event);
}

void rankings_propose_edges(const struct rankings *rankings, const struct report *report,
			    enum edge_priority lowest, edge_proposals *edges)
{
	const int64_t first = report->trace->first_time, end = timeline_period(report).end;

	vector_for_each(ranking, &rankings->list) {
		vector_for_each(listed, &ranking->worst) {
			if (listed->priority > lowest)
				continue;
			vector_push(edges, (struct proposed_edge){ listed->stretch.start - first,
								   listed->priority });
			vector_push(edges,
				    (struct proposed_edge){ MIN(listed->stretch.end - first, end),
							    listed->priority });
		}
	}
}

void rankings_watch(void *data, const struct event *event)
{
	struct rankings *rankings = data;
	const uint32_t number =
		hash_map_get(&rankings->fields_by_event,
			     key_of_opening(event->time, event->thread, event->name));

	if (number && !rankings->fields.items[number - 1])
		rankings->fields.items[number - 1] = text_of_fields(event);
}

const char *rankings_fields_of(const struct rankings *rankings, const struct stretch *stretch)
{
	const uint32_t number =
		hash_map_get(&rankings->fields_by_event,
			     key_of_opening(stretch->start, stretch->thread, stretch->event));

	return rankings->fields.items[number - 1];
}
