/* The caveats about what LTTng's own libc wrapper does not see. */
#include <fnmatch.h>

#include "tool/caveats/caveats.h"

/* libstdc++ gives the aligned forms of operator new to aligned_alloc. */
#define UNWRAPPED_FUNCTIONS "@(aligned_alloc|valloc|pvalloc|_Zn[wa][mj]St11align_val_t*)"

static bool is_unwrapped(void *found, const char *symbol)
{
	if (fnmatch(UNWRAPPED_FUNCTIONS, symbol, FNM_EXTMATCH))
		return false;
	*(char **) found = xstrdup(*symbol == '_' ? "an aligned operator new" : symbol);
	return true;
}

static void check_imports(caveat_list *caveats, struct stack_table *stacks)
{
	char *function = NULL;

	vector_for_each(module, &stacks->modules) {
		if ((*module)->role != MODULE_OF_PROGRAM ||
		    !stacks->namer->has_import(stacks->namer, *module, is_unwrapped, &function))
			continue;
		caveats_add(
			caveats, "unwrapped-allocator", DOUBT_MAY_BE_HIGHER,
			"%s calls %s, which LTTng's libc wrapper does not record. Preload liblttng-ust-callstack-preload.so in its place and enable 'lttng_ust_callstack_libc:*' too, or use 'lttng-callstack record'.",
			(*module)->name, function);
		break;
	}
	free(function);
}

void caveats_of_wrapper(caveat_list *caveats, const struct sums *sums, enum quantity measure)
{
	if (sums->may_miss_destructors)
		caveats_add(
			caveats, "late-frees", DOUBT_NONE,
			"LTTng's libc wrapper misses what a library's destructor frees at exit, so leaks from shared libraries may be false. 'lttng-callstack record' sees those frees.");
	if (measure_is_of_heap(measure) && sums->totals[MEASURE_ALLOCATIONS] &&
	    !sums->recording->has_late_frees)
		check_imports(caveats, sums->recording->stacks);
}
