/* SPDX-License-Identifier: MIT */
/*
 * A profile sums every measure by call site while a trace's events stream past. It selects the
 * events, finds each one's site, and passes them to the analysers. sums.h reads the answers.
 */
#ifndef TOOL_ANALYSE_CORE_PROFILE_H
#define TOOL_ANALYSE_CORE_PROFILE_H

#include "tool/analyse/core/analyser.h"
#include "tool/analyse/core/grouping.h"
#include "tool/analyse/select/selector.h"
#include "tool/model/ledger.h"

/* The events that have the same stack, name, label, group and part share a site. */
struct site {
	/*
	 * A cache for the heap's analyser: the heap that this site used last, and the site's
	 * account in that heap.
	 */
	uint32_t last_account, last_heap;
	uint32_t stack;
	uint32_t event, label; /* in the strings */
	uint32_t group; /* the number of its thread, process, bin or field, by the grouping */
	uint32_t part;	/* for the profile's choose_site */
	bool is_allocation;
	int64_t sums[QUANTITY_COUNT];
};

typedef VECTOR(struct site) site_list;

/* The variance that sampling gives each of a site's measures. */
struct variances {
	double of[MEASURE_COUNT];
};

/* A call of a function, or a wait. */
struct span {
	const struct thread *thread;
	int64_t start, end;
	uint32_t stack;
	uint64_t mutex;		/* 0 unless it is a wait for a lock of --locks */
	uint32_t blocking_call; /* in the strings; 0 unless it is a wait of --waits */
	uint32_t violation;	/* in the strings; 0 unless it is a violation of --realtime */
};

/* Lets a format show single events. The observer is told only about selected events. */
struct profile_observer {
	void (*event)(void *data, const struct event *event); /* or NULL */
	void (*span)(void *data, const struct span *span);    /* or NULL */
	void *data;
	size_t heap_points; /* how many points of its size over time each heap keeps */
	const struct ledger_observer *ledgers; /* or NULL */
};

struct thread_activity {
	int64_t last_time; /* of the thread's latest event */
	bool has_ended_process;
};

/*
 * How much of one site's amount one stack has released: the blocks that it freed, or the waits that
 * it ended by unlocking. For waits, freed.bytes is in nanoseconds.
 */
struct release {
	uint32_t site, stack;
	struct holding freed;
};

struct profile {
	const struct trace_info *trace;
	struct selector selector;

	/* Set these three before the first event. */
	struct profile_observer observer;
	enum grouping grouping;
	/* If this is set, it chooses each event's site. It returns 0 to leave the event out. */
	uint32_t (*choose_site)(struct profile *profile, uint32_t stack, const struct event *event);

	site_list sites;	      /* number N is at N - 1; 0 stands for what was not selected */
	VECTOR(uint32_t) first_sites; /* by stack; most stacks have only one */
	struct hash_map sites_by_key;
	/* by site number, up to the last site with samples */
	VECTOR(struct variances) variances;
	VECTOR(struct thread_activity) activities; /* by thread number */
	VECTOR(struct release) releases;
	struct hash_map releases_by_key; /* index + 1 */

	/* The analysers, in the order of their first measures. NULL ends the list. */
	const struct analyser *analysers[MEASURE_COUNT + 1];
	/* For each kind of event, a bit for each analyser that takes it, by index in that list. */
	uint32_t takers[EVENT_KIND_COUNT];
	void *states[MEASURE_COUNT]; /* the state of each measure's analyser */
	/* An analyser may set this, to be called for every event before the event is selected. */
	void (*before_event)(struct profile *profile, const struct event *event);

	/*
	 * With --focus, a profile of the stacks that did not match, but were too incomplete to be
	 * sure of that.
	 */
	struct profile *overlooked;
};

#define for_each_analyser(each, profile) \
	for (const struct analyser *const *(each) = (profile)->analysers; *(each); (each)++)

void profile_init(struct profile *profile, const struct trace_info *trace,
		  const struct selection *selection);
/*
 * Initialises an extra profile of the same trace. It is not used to judge whether the answer is
 * sure.
 */
void profile_init_part(struct profile *profile, const struct trace_info *trace,
		       const struct selection *selection);
void profile_deinit(struct profile *profile);

void profile_add(struct profile *profile, const struct event *event);

/* Gives the observer the calls and waits that have not ended. */
void profile_show_open_spans(const struct profile *profile);

/* Whether the trace has the events that the measure needs. */
bool profile_can_measure(const struct profile *profile, enum quantity measure);

/* Whether the heap's measures are of resources or descriptors, which never count beside memory. */
static inline bool profile_counts_resources(const struct profile *profile)
{
	const struct selection *selection = profile->selector.selection;
	const struct trace_info *trace = profile->trace;

	return selection->resource_open ||
	       (trace->has_descriptors &&
		(selection->wants_descriptors || !trace_has(trace, EVENT_ALLOC)));
}

/* Returns the measure as this profile spells it. Resources have spellings of their own. */
static inline const struct measure *profile_measure(const struct profile *profile,
						    enum quantity measure)
{
	return measures[measure]->of_resources && profile_counts_resources(profile) &&
			       !profile->selector.selection->resource_size
		       ? measures[measure]->of_resources
		       : measures[measure];
}

/* The rest of this header is for analysers. */

/* Stops giving the analyser events of this kind, which it has no use for in this trace. */
void profile_decline(struct profile *profile, const struct analyser *analyser,
		     enum event_kind kind);

/* Returns the number of the site for this stack and this event's name, label and group. */
uint32_t profile_site(struct profile *profile, uint32_t stack, const struct event *event);

/*
 * A quick profile_site for the usual case: the stack has one site, which exists already. Otherwise
 * it returns 0. The profile must have no grouping and no choose_site.
 */
static ALWAYS_INLINE uint32_t profile_first_site(const struct profile *profile, uint32_t stack,
						 uint32_t event, uint32_t label)
{
	uint32_t number =
		likely(stack < profile->first_sites.count) ? profile->first_sites.items[stack] : 0;

	return likely(number && profile->sites.items[number - 1].event == event &&
		      profile->sites.items[number - 1].label == label)
		       ? number
		       : 0;
}

/* For choose_site: like profile_site, but events of different parts get different sites. */
uint32_t profile_site_in_part(struct profile *profile, uint32_t stack, const struct event *event,
			      uint32_t part);

/* Returns the site that differs from the given one only in its group. */
uint32_t profile_site_in_group(struct profile *profile, uint32_t number, uint32_t group);

/*
 * Returns how much of the site's amount the stack has released so far. The pointer is valid until
 * the next call.
 */
struct holding *profile_released(struct profile *profile, uint32_t site, uint32_t stack);

static inline void profile_count(struct profile *profile, uint32_t site, enum quantity quantity,
				 int64_t amount)
{
	if (site)
		profile->sites.items[site - 1].sums[quantity] += amount;
}

static inline void profile_show_span(const struct profile *profile, const struct span *span)
{
	if (profile->observer.span)
		profile->observer.span(profile->observer.data, span);
}

#endif
