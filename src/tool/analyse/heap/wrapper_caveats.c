/* SPDX-License-Identifier: MIT */
/* The caveats about what LTTng's own libc wrapper does not see. */
#include <fnmatch.h>

#include "tool/analyse/heap/heap_parts.h"
#include "tool/base/util/strings.h"

/* libstdc++ gives the aligned forms of operator new to aligned_alloc. */
#define UNWRAPPED_FUNCTIONS "@(aligned_alloc|valloc|pvalloc|_Zn[wa][mj]St11align_val_t*)"

#define FORKING_FUNCTIONS "@(fork|_Fork|forkpty|daemon)"
#define FORK_WRAPPER "liblttng-ust-fork.so"

struct wanted_import {
	const char *pattern;
	const struct module *module; /* the first that imports such a function, or NULL */
	char *function;
};

static bool is_sought(void *data, const char *symbol)
{
	struct wanted_import *search = data;

	if (fnmatch(search->pattern, symbol, FNM_EXTMATCH))
		return false;
	search->function =
		xstrdup(string_starts_with(symbol, "_Z") ? "an aligned operator new" : symbol);
	return true;
}

static struct wanted_import find_import(struct stack_table *stacks, const char *pattern)
{
	struct wanted_import search = { .pattern = pattern };

	vector_for_each(module, &stacks->modules) {
		if (!search.module && (*module)->role == MODULE_OF_PROGRAM &&
		    stacks->namer->has_import(stacks->namer, *module, is_sought, &search))
			search.module = *module;
	}
	return search;
}

static bool has_fork_wrapper(const struct stack_table *stacks)
{
	vector_for_each(module, &stacks->modules) {
		if (string_starts_with((*module)->name, FORK_WRAPPER))
			return true;
	}
	return false;
}

static void check_imports(caveat_list *caveats, struct stack_table *stacks, enum quantity measure)
{
	struct wanted_import found = find_import(stacks, UNWRAPPED_FUNCTIONS);

	if (found.module)
		caveats_add(
			caveats, "unwrapped-allocator", DOUBT_MAY_BE_HIGHER,
			"%s calls %s, which LTTng's libc wrapper does not record. Preload liblttng-ust-callstack-preload.so in its place and enable 'lttng_ust_callstack_libc:*' too, or use 'lttng-callstack record'.",
			found.module->name, found.function);
	free(found.function);
	if (has_fork_wrapper(stacks))
		return;
	found = find_import(stacks, FORKING_FUNCTIONS);
	if (found.module)
		caveats_add(
			caveats, "unwrapped-fork",
			measure_is(measure, ONLY_GROWS) ? DOUBT_MAY_BE_HIGHER : DOUBT_EITHER_WAY,
			"%s calls %s, and without LTTng's fork wrapper a child's events are missing or pass for its parent's. Preload " FORK_WRAPPER
			" too, or use 'lttng-callstack record'.",
			found.module->name, found.function);
	free(found.function);
}

void caveats_of_wrapper(caveat_list *caveats, const struct sums *sums, enum quantity measure)
{
	if (heap_result(sums)->may_miss_destructors)
		caveats_add(
			caveats, "late-frees", DOUBT_NONE,
			"LTTng's libc wrapper misses what a library's destructor frees at exit, so leaks from shared libraries may be false. 'lttng-callstack record' sees those frees.");
	if (measure_is(measure, IS_OF_HEAP) && sums->totals[MEASURE_ALLOCATIONS] &&
	    !sums->trace->has_late_frees)
		check_imports(caveats, sums->trace->stacks, measure);
}
