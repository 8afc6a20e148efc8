/* The aligned allocations that LTTng's libc wrapper leaves out. */
#include <malloc.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

#include "inproc/interpose/supplement_events.h"
#include "inproc/interpose/wrap.h"

/*
 * An allocator may build these on its public memalign or posix_memalign. LTTng's wrapper then
 * records the block on its way here, and we must not record it again.
 */
static THREAD_LOCAL unsigned calls_seen_by_lttng;

EXPORT void *memalign(size_t alignment, size_t size)
{
	calls_seen_by_lttng++;
	return NEXT(memalign)(alignment, size);
}

EXPORT int posix_memalign(void **ret, size_t alignment, size_t size)
{
	calls_seen_by_lttng++;
	return NEXT(posix_memalign)(ret, alignment, size);
}

/* Counts its own record too, for an allocator that builds one of these on another. */
#define RECORDED(call, alignment, size) \
	({ \
		unsigned calls_before = calls_seen_by_lttng; \
		void *block = (call); \
		if (calls_seen_by_lttng++ == calls_before) \
			RECORD(lttng_ust_callstack_libc, memalign, alignment, size, block, \
			       CALLER()); \
		block; \
	})

EXPORT void *aligned_alloc(size_t alignment, size_t size)
{
	return RECORDED(NEXT(aligned_alloc)(alignment, size), alignment, size);
}

EXPORT void *valloc(size_t size)
{
	return RECORDED(NEXT(valloc)(size), getpagesize(), size);
}

EXPORT void *pvalloc(size_t size)
{
	size_t page = getpagesize();
	size_t whole_pages = (size + page - 1) & -page;

	return RECORDED(NEXT(pvalloc)(size), page, whole_pages < size ? size : whole_pages);
}
