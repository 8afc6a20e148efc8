/* mmap, munmap, mremap and the calls that move the break, wrapped by rebinding them. */
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS

#include <sys/mman.h>
#include <unistd.h>

#include "inproc/heap/allocators.h"
#include "inproc/rebind/known_modules.h"
#include "inproc/scan/watch.h"

HOOKED(mmap);
HOOKED(mmap64);
HOOKED(munmap);
HOOKED(mremap);
HOOKED(sbrk);
HOOKED(brk);
static void *(*tcmallocs_sbrk)(intptr_t increment);

#define WRAPPER(type, function) static type hook_##function
#define ORIGINAL(function) real_##function
#define NOTE_MAPPING watch_mapping

#include "inproc/interpose/mapping_wrappers.h"

const struct hook mapping_hooks[] = { HOOK(mmap), HOOK(mmap64), HOOK(munmap), HOOK(mremap), { 0 } };

static void *move_break(void *(*original)(intptr_t), intptr_t increment, void *caller)
{
	void *old = original(increment);

	if (old != (void *) -1 && increment > 0)
		watch_break(old, increment, caller);
	return old;
}

static void *hook_sbrk(intptr_t increment)
{
	return move_break(real_sbrk, increment, CALLER());
}

static void *hook_tcmallocs_sbrk(intptr_t increment)
{
	return move_break(tcmallocs_sbrk, increment, CALLER());
}

static int hook_brk(void *end)
{
	char *old = real_sbrk(0);
	int result = real_brk(end);

	if (!result && (char *) end > old)
		watch_break(old, (char *) end - old, CALLER());
	return result;
}

void break_hooks_install(struct dynamic_module *module, void *unused)
{
	static const struct hook of_libc[] = { HOOK(sbrk), HOOK(brk), { 0 } };
	/* It has its own, which the program's calls find first. */
	static const struct hook of_tcmalloc[] = { { "sbrk", hook_tcmallocs_sbrk, &tcmallocs_sbrk },
						   { 0 } };

	(void) unused;
	if (module->start == known_modules.libc.start)
		rebind_definitions(module, of_libc);
	else if (!tcmallocs_sbrk && dynamic_next_function(module, "tc_malloc", NULL))
		rebind_definitions(module, of_tcmalloc);
}

bool mappings_are_recorded(void)
{
	return lttng_ust_tracepoint_enabled(lttng_ust_callstack_mmap, mmap) ||
	       lttng_ust_tracepoint_enabled(lttng_ust_callstack_mmap, munmap) ||
	       lttng_ust_tracepoint_enabled(lttng_ust_callstack_mmap, mremap);
}
