/* SPDX-License-Identifier: MIT */
/* Leaks and violations to overlook, written as for LeakSanitizer or RealtimeSanitizer. */
#ifndef TOOL_ANALYSE_SELECT_SUPPRESSIONS_H
#define TOOL_ANALYSE_SELECT_SUPPRESSIONS_H

#include "tool/model/stack_table.h"

struct suppression {
	char *glob;
	uint32_t next;	      /* in its list: an index + 1, or 0 */
	uint32_t list_length; /* counted from this pattern on */
};

struct pattern_set {
	VECTOR(struct suppression) patterns;
	/*
	 * A text is tried only against the patterns that share four bytes with it, and against
	 * those that are too short for that. Each list is given by its first pattern's index + 1.
	 */
	struct hash_map lists_by_bytes;
	uint32_t short_list;
};

enum suppression_kind {
	OF_LEAKS,
	OF_VIOLATIONS,
	SUPPRESSION_KINDS
};

/* A zeroed struct has no suppressions. */
struct suppressions {
	struct pattern_set of[SUPPRESSION_KINDS];
};

void suppressions_deinit(struct suppressions *suppressions);

/* Adds a file's lines. Returns NULL, or a message for the caller to free. */
char *suppressions_load(struct suppressions *suppressions, const char *path);

/*
 * Whether a pattern for leaks matches the function, source file or module of any frame. The
 * allocator's function, which the event's name gives, counts too. Each frame caches its answer, so
 * a stack table must always be used with the same suppressions.
 */
bool suppressions_cover(const struct suppressions *suppressions, struct stack_table *stacks,
			uint32_t stack, uint32_t event_name);

/* The same for a violation's patterns, which may also match the function that was called. */
bool suppressions_cover_violation(const struct suppressions *suppressions,
				  struct stack_table *stacks, uint32_t stack, const char *call);

#endif
