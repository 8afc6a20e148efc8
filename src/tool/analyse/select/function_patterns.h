/* SPDX-License-Identifier: MIT */
/* The patterns of --focus and --ignore, which name functions as people type them. */
#ifndef TOOL_ANALYSE_SELECT_FUNCTION_PATTERNS_H
#define TOOL_ANALYSE_SELECT_FUNCTION_PATTERNS_H

#include "tool/model/stack_table.h"

typedef VECTOR(const char *) pattern_list;

bool pattern_matches(const char *pattern, const char *name);
bool patterns_match_name(const pattern_list *patterns, const char *name);
bool patterns_match_function(const pattern_list *patterns, const struct function *function);

enum function_home {
	FUNCTION_NOWHERE,
	FUNCTION_IN_RUNTIME, /* and in none of the program's modules */
	FUNCTION_IN_PROGRAM,
};

/* Looks in the frames that have been named, and then in every module, which can be slow. */
enum function_home pattern_find_function(const char *pattern, struct stack_table *stacks);

#endif
