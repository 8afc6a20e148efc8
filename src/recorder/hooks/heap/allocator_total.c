/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/heap/allocator_total.h"

#include "recorder/output/output.h"
#include "recorder/rebind/rebind.h"

enum {
	/* How much of the count may be freed blocks in one thread's cache. */
	SMALL_THREAD_CACHE = 64 << 10,
	JEMALLOCS_THREAD_CACHE = 2 << 20,
};

/* glibc's struct mallinfo2, which headers before 2.33 lack. */
struct glibc_totals {
	size_t arena, ordblks, smblks, hblks, hblkhd, usmblks, fsmblks, uordblks, fordblks,
		keepcost;
};

struct total {
	bool has_allocator;
	size_t in_use, thread_cache; /* thread_cache is 0 if the allocator has no count */
};

static struct total at_start;

static void *function_of(const struct dynamic_module *module, const char *name)
{
	const ElfW(Sym) *symbol = dynamic_next_function(module, name, NULL);

	return symbol ? rebind_address_of(module, symbol) : NULL;
}

/*
 * The program's calls reach the first allocator in the loader's order, so only that one is queried.
 */
static void ask_first_allocator(struct dynamic_module *module, void *data)
{
	int (*control)(const char *, void *, size_t *, void *, size_t);
	int (*property)(const char *, size_t *);
	struct glibc_totals (*glibcs)(void);
	struct total *total = data;

	if (total->has_allocator ||
	    !(total->has_allocator = function_of(module, "malloc_usable_size")))
		return;
	if ((control = function_of(module, "mallctl"))) {
		if (!control("epoch", NULL, NULL, &(uint64_t){ 1 }, sizeof(uint64_t)) &&
		    !control("stats.allocated", &total->in_use, &(size_t){ sizeof(size_t) }, NULL,
			     0))
			total->thread_cache = JEMALLOCS_THREAD_CACHE;
	} else if ((property = function_of(module, "MallocExtension_GetNumericProperty"))) {
		if (property("generic.current_allocated_bytes", &total->in_use))
			total->thread_cache = SMALL_THREAD_CACHE;
	} else if ((glibcs = function_of(module, "mallinfo2"))) {
		const struct glibc_totals totals = glibcs();

		*total =
			(struct total){ true, totals.uordblks + totals.hblkhd, SMALL_THREAD_CACHE };
	}
}

static struct total read_total(void)
{
	struct total total = { 0 };

	if (recording_link_state() && recording_link.state->wants_heap)
		dynamic_modules_visit(ask_first_allocator, &total);
	return total;
}

void allocator_total_begin(void)
{
	at_start = read_total();
}

void allocator_total_end(void)
{
	const struct total total = at_start.thread_cache ? read_total() : at_start;

	if (total.thread_cache)
		OUTPUT_NUMBERS(RECORDED_ALLOCATOR_TOTAL, NULL, at_start.in_use, total.in_use,
			       total.thread_cache);
	at_start = (struct total){ 0 };
}
