/* SPDX-License-Identifier: MIT */
/*
 * For each row of a ranking, the stacks that freed its blocks, or that held the lock that it waited
 * for.
 */
#ifndef TOOL_ANALYSE_RANK_RELEASES_H
#define TOOL_ANALYSE_RANK_RELEASES_H

#include "tool/analyse/rank/ranking.h"

struct release_row {
	uint32_t stack, label; /* as in the row of the blocks */
	uint32_t freeing_stack;
	struct holding freed;
};

typedef VECTOR(struct release_row) release_rows;

/*
 * The releases of one row are adjacent, with the most blocks first. For the heap, this needs a
 * trace whose frees have stacks.
 */
release_rows rank_releases(struct named_stacks *named, const struct sums *sums,
			   enum quantity measure);

/* Returns the index of the row's first release. Use release_is_of to see whether it has any. */
size_t releases_find(const release_rows *releases, const struct row *row);

static inline bool release_is_of(const struct release_row *release, const struct row *row)
{
	return release->stack == row->stack && release->label == row->label;
}

#endif
