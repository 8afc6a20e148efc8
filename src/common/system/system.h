/* SPDX-License-Identifier: MIT */
/*
 * System calls that leave no mark on the program: errno is kept, and they are neither cancellation
 * points nor seen by libraries that wrap libc's functions.
 */
#ifndef COMMON_SYSTEM_SYSTEM_H
#define COMMON_SYSTEM_SYSTEM_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/base/compiler.h"

enum {
	/* No target has smaller pages, so what holds for one byte holds for this much around it. */
	SMALLEST_PAGE = 4096,
	NAP_MICROSECONDS = 200,
	/* MAP_STACK keeps them out of huge pages, which would make far more of them resident. */
	PRIVATE_PAGES = MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK,
};

/* Where ids once had 16 bits, libc makes the calls that came in their place. */
#ifdef SYS_setuid32
#define ID_CALL(name) SYS_##name##32
#else
#define ID_CALL(name) SYS_##name
#endif

/* Returns the result, or minus the error number. */
#define system_call(...) \
	({ \
		int saved_errno_ = errno; \
		long result_ = syscall(__VA_ARGS__); \
\
		if (result_ == -1) \
			result_ = -errno; \
		errno = saved_errno_; \
		result_; \
	})

static inline void nap(void)
{
	system_call(SYS_ppoll, NULL, 0L, (long[]){ 0, NAP_MICROSECONDS * 1000L }, NULL, 0L);
}

static inline void *address_or_null(long result)
{
	return result < 0 && result > -SMALLEST_PAGE ? NULL : (void *) result;
}

/* For reading and writing. NULL on failure. */
static inline void *kernel_map(size_t size, long flags, long file)
{
#ifdef SYS_mmap2
	const long number = SYS_mmap2;
#else
	const long number = SYS_mmap;
#endif
#ifdef __s390__
	long arguments[] = { 0, size, PROT_READ | PROT_WRITE, flags, file, 0 };

	return address_or_null(system_call(number, arguments));
#else
	return address_or_null(
		system_call(number, NULL, size, (long) (PROT_READ | PROT_WRITE), flags, file, 0L));
#endif
}

/* Under record, our hooks keep a list of the tracer's memory. Without them, this is NULL. */
__attribute__((weak)) HIDDEN const struct page_source {
	void *(*map)(size_t size);
	void (*forget)(const void *start);
} * page_source;

/* Zeroed memory, or NULL. */
static inline void *pages_map(size_t size)
{
	const struct page_source *source = load_relaxed(&page_source);

	return source ? source->map(size) : kernel_map(size, PRIVATE_PAGES, -1);
}

/* For memory that is gone from its place in another way than by pages_unmap. */
static inline void pages_forget(const void *start)
{
	const struct page_source *source = load_relaxed(&page_source);

	if (source)
		source->forget(start);
}

static inline void pages_unmap(void *start, size_t size)
{
	pages_forget(start);
	system_call(SYS_munmap, start, size);
}

/* Fills an empty *place, unless another thread or a signal handler does so first. May give NULL. */
static inline void *pages_map_once(void **place, size_t size)
{
	void *mapped = pages_map(size), *found = NULL;

	if (__atomic_compare_exchange_n(place, &found, mapped, false, __ATOMIC_ACQ_REL,
					__ATOMIC_ACQUIRE))
		return mapped;
	if (mapped)
		pages_unmap(mapped, size);
	return found;
}

/* Memory that is mapped on first use and then kept, in a usual size and in a rare large one. */
struct scratch {
	void *small;
	void *large;
};

static inline void *scratch_get(struct scratch *scratch, bool is_large, size_t size)
{
	void **memory = is_large ? &scratch->large : &scratch->small;

	if (__builtin_expect(!*memory, 0))
		*memory = pages_map(size);
	return *memory;
}

#endif
