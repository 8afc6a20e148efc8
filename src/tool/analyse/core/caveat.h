/* SPDX-License-Identifier: MIT */
/*
 * A caveat is a reason to distrust an answer, with its cause and its cure. The caveats of an answer
 * decide whether it is sure, and so whether --fail-above can pass.
 */
#ifndef TOOL_ANALYSE_CORE_CAVEAT_H
#define TOOL_ANALYSE_CORE_CAVEAT_H

#include <stdbool.h>
#include <stdint.h>

#include "tool/base/util/strings.h"

/* What a caveat means for the true value of a measure. */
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

void caveats_deinit(caveat_list *caveats);

/* An amount that the kernel or the allocator has counted, and that no hook has seen. */
struct leftover {
	int64_t counted;  /* the part that is in the answer, as the row [unattributed] */
	int64_t possible; /* the part that is left out, since it may lie outside the selection */
};

/*
 * Adds the caveat for a leftover, and takes ownership of the message. The answer stays sure while
 * the leftover is small beside the whole. But --fail-above never passes a limit that the answer
 * would exceed with the leftover added.
 */
void caveats_add_leftover(caveat_list *caveats, const char *code, struct leftover leftover,
			  int64_t whole, char *message);

/* Whether an answer with these caveats can be relied on. Nothing else decides that. */
bool caveats_are_sure(const caveat_list *caveats);

enum verdict {
	VERDICT_WITHIN,
	VERDICT_ABOVE, /* whatever the caveats turn out to mean */
	VERDICT_UNSURE,
};

enum verdict caveats_judge(const caveat_list *caveats, int64_t value, int64_t limit);

/* Judges a value that may be off by the error, in either direction. */
enum verdict caveats_judge_estimate(const caveat_list *caveats, int64_t value, int64_t error,
				    int64_t limit);

#endif
