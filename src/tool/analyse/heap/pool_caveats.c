/* SPDX-License-Identifier: MIT */
/* The hint that a runtime's own pool hides allocations, with the setting that turns it off. */
#include <fnmatch.h>

#include "tool/analyse/heap/heap_parts.h"

enum {
	FRAMES_LOOKED_AT = 6,
	SMALL_BYTES = 256,
};

/* Each has functions of one kind or the other. */
static const struct runtime_pool {
	const char *runtime, *setting, *modules;
	const char *refills, *refill_event; /* these fetch memory for the pool, with this call */
	const char *small_objects;	    /* these reach malloc only if there is no pool */
} pools[] = {
	{ "Python", "PYTHONMALLOC=malloc", "?(lib)python3*",
	  .small_objects = "@(PyFunction_New*|PyWeakref_NewRef|PyCMethod_New|PyDict_New)" },
	{ "PHP", "USE_ZEND_ALLOC=0", "?(lib)php?(-fpm|-cgi)*([0-9.])?(.so*)",
	  .small_objects = "@(_zend_new_array*|_estrdup|_estrndup|zend_compile*|compile_file)" },
	{ "GLib", "G_SLICE=always-malloc", "libglib-2.0.so*", .refills = "g_slice_alloc*",
	  .refill_event = "*memalign" },
	{ "libstdc++", "GLIBCXX_FORCE_NEW=1", "libstdc++.so*",
	  .refills = "_ZN9__gnu_cxx*@(_M_refill|_M_allocate_chunk|_M_reserve_block)*",
	  .refill_event = "*" },
};

/* Whether an allocation of a fitting size has such a function of the pool's modules near its top.
 */
static bool allocates_through(const struct sums *sums, const bool *is_its_module,
			      const char *functions, const char *event, int64_t largest)
{
	struct stack_table *stacks = sums->trace->stacks;

	vector_for_each(site, &sums->sites) {
		int64_t count = site->sums[MEASURE_ALLOCATIONS];
		int64_t size = count ? site->sums[MEASURE_BYTES] / count : 0;
		uint32_t stack =
			count && size <= largest &&
					!fnmatch(event,
						 string_pool_text(&stacks->strings, site->event), 0)
				? site->stack
				: ROOT_NO_STACK;

		for (int i = 0; i < FRAMES_LOOKED_AT && !is_root(stack); i++) {
			const struct frame *frame = stack_table_top(stacks, stack);

			if (((frame->module && is_its_module[frame->module->number]) ||
			     frame->kind == FRAME_NAME) &&
			    !fnmatch(functions, stack_table_symbol(stacks, frame) ?: "",
				     FNM_EXTMATCH))
				return true;
			stack = call_tree_caller(&stacks->tree, stack);
		}
	}
	return false;
}

/* That there are no small objects means something only if nothing has left them out. */
static bool sees_everything(const struct sums *sums)
{
	const struct selection *selection = sums->profile->selector.selection;

	return !sums->trace->sample_interval && !sums->trace->began_late &&
	       !sums->trace->health.lacks_beginning && !selection->events.count &&
	       !selection->focus.count && !selection->ignore.count &&
	       !selection_picks_threads(selection) && !selection->begin.origin &&
	       !selection->end.origin && !selection->opening_event && !selection->field_tests.count;
}

static bool is_in_use(const struct sums *sums, const struct runtime_pool *pool)
{
	const struct stack_table *stacks = sums->trace->stacks;
	bool *is_its_module = xcalloc(stacks->modules.count + 1, sizeof(bool));
	bool is_loaded = false, is_used = false;

	vector_for_each(module, &stacks->modules) {
		is_its_module[(*module)->number] =
			!fnmatch(pool->modules, (*module)->name, FNM_EXTMATCH);
		is_loaded |= is_its_module[(*module)->number];
	}
	if (is_loaded && pool->refills)
		is_used = allocates_through(sums, is_its_module, pool->refills, pool->refill_event,
					    INT64_MAX);
	else if (is_loaded && sees_everything(sums))
		is_used = allocates_through(sums, is_its_module, "?*", "*", INT64_MAX) &&
			  !allocates_through(sums, is_its_module, pool->small_objects, "*",
					     SMALL_BYTES);
	free(is_its_module);
	return is_used;
}

void caveats_of_pools(caveat_list *caveats, const struct sums *sums)
{
	for (size_t i = 0; i < ARRAY_SIZE(pools); i++) {
		if (is_in_use(sums, &pools[i]))
			caveats_add(
				caveats, "own-pool", DOUBT_NONE,
				"%s's own pool hides its small allocations. To see them, record with %s.",
				pools[i].runtime, pools[i].setting);
	}
}
