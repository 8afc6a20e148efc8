/* mmap, munmap and mremap, wrapped by rebinding them. */
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS

#include <sys/mman.h>

#include "inproc/heap/allocators.h"

HOOKED(mmap);
HOOKED(mmap64);
HOOKED(munmap);
HOOKED(mremap);

#define WRAPPER(type, function) static type hook_##function
#define ORIGINAL(function) real_##function

#include "inproc/interpose/mapping_wrappers.h"

const struct hook mapping_hooks[] = { HOOK(mmap), HOOK(mmap64), HOOK(munmap), HOOK(mremap), { 0 } };

bool mappings_are_recorded(void)
{
	return lttng_ust_tracepoint_enabled(lttng_ust_callstack_mmap, mmap) ||
	       lttng_ust_tracepoint_enabled(lttng_ust_callstack_mmap, munmap) ||
	       lttng_ust_tracepoint_enabled(lttng_ust_callstack_mmap, mremap);
}
