/* mmap, munmap, mremap and the calls that move the break, wrapped by rebinding them. */
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS

#include <sys/mman.h>
#include <unistd.h>

#include "inproc/heap/allocators.h"
#include "inproc/scan/watch.h"

HOOKED(mmap);
HOOKED(mmap64);
HOOKED(munmap);
HOOKED(mremap);
HOOKED(sbrk);
HOOKED(brk);

#define WRAPPER(type, function) static type hook_##function
#define ORIGINAL(function) real_##function
#define NOTE_MAPPING watch_mapping

#include "inproc/interpose/mapping_wrappers.h"

const struct hook mapping_hooks[] = { HOOK(mmap), HOOK(mmap64), HOOK(munmap), HOOK(mremap), { 0 } };

static void *hook_sbrk(intptr_t increment)
{
	void *old = real_sbrk(increment);

	if (old != (void *) -1 && increment > 0)
		watch_break(old, increment, CALLER());
	return old;
}

static int hook_brk(void *end)
{
	char *old = real_sbrk(0);
	int result = real_brk(end);

	if (!result && (char *) end > old)
		watch_break(old, (char *) end - old, CALLER());
	return result;
}

const struct hook break_hooks[] = { HOOK(sbrk), HOOK(brk), { 0 } };

bool mappings_are_recorded(void)
{
	return lttng_ust_tracepoint_enabled(lttng_ust_callstack_mmap, mmap) ||
	       lttng_ust_tracepoint_enabled(lttng_ust_callstack_mmap, munmap) ||
	       lttng_ust_tracepoint_enabled(lttng_ust_callstack_mmap, mremap);
}
