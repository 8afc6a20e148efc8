/* SPDX-License-Identifier: MIT */
#include "tool/analyse/select/function_patterns.h"

#include <fnmatch.h>
#include <string.h>

#include "tool/model/short_name.h"

/* Names such as operator[] are not valid patterns for themselves. */
bool pattern_matches(const char *pattern, const char *name)
{
	/* Such a name, as "[unattributed]" is, would otherwise match any one of its letters. */
	const bool is_in_brackets =
		*pattern == '[' && strchr(pattern, ']') == pattern + strlen(pattern) - 1;

	return !strcmp(pattern, name) || (!is_in_brackets && !fnmatch(pattern, name, 0));
}

static bool matches_tagged_or_not(const char *pattern, const char *name)
{
	char *untagged = name_without_abi_tags(name);
	bool is_found = pattern_matches(pattern, name) || pattern_matches(pattern, untagged);

	free(untagged);
	return is_found;
}

static bool matches_function(const char *pattern, const struct function *function)
{
	char *bare = name_without_templates(function->name, "");
	bool is_found = matches_tagged_or_not(pattern, function->name) ||
			matches_tagged_or_not(pattern, bare) ||
			matches_tagged_or_not(pattern, function->signature) ||
			(function->symbol && !strcmp(pattern, function->symbol));

	free(bare);
	return is_found;
}

bool patterns_match_name(const pattern_list *patterns, const char *name)
{
	return patterns_match_function(patterns, &(struct function){ name, name, name });
}

bool patterns_match_function(const pattern_list *patterns, const struct function *function)
{
	vector_for_each(pattern, patterns) {
		if (matches_function(*pattern, function))
			return true;
	}
	return false;
}

struct symbol_matcher {
	const char *pattern;
	struct namer *namer;
};

static bool matches_symbol(void *data, const char *symbol)
{
	const struct symbol_matcher *search = data;
	char *name = search->namer->demangle(symbol, false);
	char *signature = search->namer->demangle(symbol, true);
	bool is_found =
		matches_function(search->pattern, &(struct function){ symbol, name, signature });

	free(name);
	free(signature);
	return is_found;
}

static bool is_of_program(const struct module *module)
{
	return !module || module->role == MODULE_OF_PROGRAM;
}

static bool is_found_in(const char *pattern, struct stack_table *stacks, bool in_program)
{
	struct symbol_matcher search = { pattern, stacks->namer };

	vector_for_each(frame, &stacks->frames) {
		vector_for_each(place, &(*frame)->places) {
			if (is_of_program(place->module) == in_program &&
			    matches_function(pattern, place->function))
				return true;
		}
	}
	vector_for_each(module, &stacks->modules) {
		if ((*module)->role != MODULE_OF_TRACER && is_of_program(*module) == in_program &&
		    stacks->namer->has_function(stacks->namer, *module, matches_symbol, &search))
			return true;
	}
	return false;
}

enum function_home pattern_find_function(const char *pattern, struct stack_table *stacks)
{
	if (is_found_in(pattern, stacks, true))
		return FUNCTION_IN_PROGRAM;
	return is_found_in(pattern, stacks, false) ? FUNCTION_IN_RUNTIME : FUNCTION_NOWHERE;
}
