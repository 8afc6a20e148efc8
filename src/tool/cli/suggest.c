/* SPDX-License-Identifier: MIT */
#include "tool/cli/suggest.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "tool/base/util/memory.h"

/* Insertions, deletions, replacements and swaps of neighbours each count one. */
static size_t edit_distance(const char *a, const char *b)
{
	size_t rows = strlen(a) + 1, columns = strlen(b) + 1;
	size_t *cost = xcalloc(rows, columns * sizeof(*cost));
	size_t distance;

	for (size_t i = 0; i < rows; i++) {
		for (size_t j = 0; j < columns; j++) {
			size_t at = i * columns + j;

			if (i == 0 || j == 0) {
				cost[at] = i + j;
				continue;
			}
			cost[at] = MIN(cost[at - 1], cost[at - columns]) + 1;
			cost[at] = MIN(cost[at], cost[at - columns - 1] + (a[i - 1] != b[j - 1]));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				cost[at] = MIN(cost[at], cost[at - 2 * columns - 2] + 1);
		}
	}
	distance = cost[rows * columns - 1];
	free(cost);
	return distance;
}

void suggestion_consider(struct suggestion *suggestion, const char *candidate)
{
	size_t length = strlen(suggestion->typed);
	size_t distance = edit_distance(suggestion->typed, candidate);
	size_t tolerance = (length + 1) / 3;

	if (length >= 3 && !strncmp(suggestion->typed, candidate, length))
		distance = MIN(distance, tolerance);
	if (distance <= tolerance && (!suggestion->best || distance < suggestion->distance)) {
		suggestion->best = candidate;
		suggestion->distance = distance;
	}
}
