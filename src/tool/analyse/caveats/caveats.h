/* SPDX-License-Identifier: MIT */
/* The reasons to distrust an answer, each with its cause and its cure, and the verdict on it. */
#ifndef TOOL_ANALYSIS_CAVEATS_H
#define TOOL_ANALYSIS_CAVEATS_H

#include "tool/analyse/caveats/diagnosis.h"
#include "tool/analyse/sums/sums.h"

/* What a caveat means for a verdict on a measure. */
enum doubt {
	DOUBT_NONE,
	DOUBT_WITHIN_MARGIN, /* the answer is off by no more than the excess or the margin */
	DOUBT_MAY_BE_HIGHER,
	DOUBT_EITHER_WAY,
};

struct caveat {
	const char *code; /* for programs; never changes */
	char *message;
	enum doubt doubt;
	int64_t excess;	      /* by how much the answer may be too high */
	int64_t margin_above; /* by how much the answer may be too low */
};

typedef VECTOR(struct caveat) caveat_list;

#define caveats_add(caveats, code, doubt, ...) \
	vector_push(caveats, (struct caveat){ code, xformat(__VA_ARGS__), doubt, 0, 0 })

void caveats_add_fault(caveat_list *caveats, enum session_fault fault, enum doubt doubt);
void caveats_deinit(caveat_list *caveats);

/* Whether an answer with these caveats can be relied on. Nothing else decides that. */
bool caveats_are_sure(const caveat_list *caveats);

enum verdict {
	VERDICT_WITHIN,
	VERDICT_ABOVE, /* whatever the caveats turn out to mean */
	VERDICT_UNSURE,
};

enum verdict caveats_judge(const caveat_list *caveats, int64_t value, int64_t limit);

/* Likewise for a value that may be off by the error. */
enum verdict caveats_judge_estimate(const caveat_list *caveats, int64_t value, int64_t error,
				    int64_t limit);

/* About how whole a trace's files are. record asks this too, for its last line. */
void caveats_of_health(caveat_list *caveats, const struct trace_health *health, enum doubt doubt);

/* About a trace and its selected events, of which events_by_root counts the kinds of stack. */
void caveats_of_trace(caveat_list *caveats, const struct selector *selector,
		      const int64_t *events_by_root, enum quantity measure);

/* Those, and the ones about measuring. */
void caveats_of_sums(caveat_list *caveats, const struct sums *sums, enum quantity measure);

/* Parts of those two: what the options matched, and which stacks they could not see whole. */
void caveats_of_selection(caveat_list *caveats, const struct selector *selector);
void caveats_of_unjudged_stacks(caveat_list *caveats, const struct sums *sums,
				enum quantity measure);

/* Another part: allocations that never reach malloc. */
void caveats_of_pools(caveat_list *caveats, const struct sums *sums);

/* Another: calls that LTTng's libc wrapper misses. */
void caveats_of_wrapper(caveat_list *caveats, const struct sums *sums, enum quantity measure);

/* Another: blocks of which --by lost cannot tell. The second has only those that no scan saw. */
void caveats_of_lost_blocks(caveat_list *caveats, const struct sums *sums, enum quantity measure);
void caveats_of_scans(caveat_list *caveats, const struct sums *sums);

/* Others: what the kernel or the allocator has counted, and the hooks have not seen. */
void caveats_of_cpu(caveat_list *caveats, const struct sums *sums);
void caveats_of_mappings(caveat_list *caveats, const struct sums *sums);
void caveats_of_attached_heaps(caveat_list *caveats, const struct sums *sums,
			       enum quantity measure);

/*
 * For such a leftover. A limit that it could tip is never passed, but the answer is sure as long as
 * it is small beside the whole. This takes the message over.
 */
void caveats_add_leftover(caveat_list *caveats, const char *code, struct leftover leftover,
			  int64_t whole, char *message);

/* Another: descriptors that no hook has seen. */
void caveats_of_descriptors(caveat_list *caveats, const struct sums *sums, enum quantity measure);

/* Another: stretches of which only the duration is whole. */
void caveats_of_stretches(caveat_list *caveats, const struct sums *sums, enum quantity measure);

/* Another: the waits that are left out. */
void caveats_of_waits(caveat_list *caveats, const struct sums *sums);

/* Another: samples, growth, and processes that did not end. */
void caveats_of_services(caveat_list *caveats, const struct sums *sums, enum quantity measure);

/* Whether restated samples make up for what came before the trace, as far as the measure goes. */
bool is_restated_for(const struct selector *selector, enum quantity measure);

/* About the frames that have been named so far: of the modules that were shown, or if NULL of all.
 */
void caveats_of_names(caveat_list *caveats, const struct stack_table *stacks,
		      const module_set *shown);

#endif
