/* One measure for each stretch of --between, and how those are spread. */
#ifndef TOOL_ANALYSIS_STRETCHES_H
#define TOOL_ANALYSIS_STRETCHES_H

#include "tool/analysis/sums.h"

struct stretch {
	const struct thread *thread;
	int64_t start, end;
	int64_t value;
	uint32_t number; /* as a selector counts them */
	bool has_ended;	 /* if not, its end is the trace's */
};

typedef VECTOR(struct stretch) stretch_list;

/* Follows the stretches as a trace's events stream past, in memory that grows with their number. */
struct stretch_profile {
	struct profile profile; /* first; its site N is stretch N */
	enum quantity measure;
	const struct suppressions *suppressions;
	struct hash_map leaks_by_site; /* 1 if its blocks would be leaks, and 2 if not */
	stretch_list stretches;
};

void stretch_profile_init(struct stretch_profile *profile, const struct recording *recording,
			  const struct selection *selection, enum quantity measure,
			  const struct suppressions *suppressions);
void stretch_profile_deinit(struct stretch_profile *profile);
void stretch_profile_add(struct stretch_profile *profile, const struct event *event);

/* Each is a value that some stretch has: the smallest that so many do not exceed. */
struct spread {
	int64_t median, percentile_99, maximum;
};

struct stretch_ranking {
	stretch_list stretches; /* the worst first: by value, and then by duration */
	struct spread values, durations;
};

/* The caller frees the list. */
struct stretch_ranking rank_stretches(const struct stretch_profile *profile);

#endif
