/* SPDX-License-Identifier: MIT */
/*
 * System calls and page allocation that the traced program cannot notice. They preserve errno, are
 * not cancellation points, and bypass libraries that wrap libc's functions.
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
	/*
	 * No supported architecture has smaller pages. So if one byte is readable, the whole
	 * aligned block of this size around it is readable.
	 */
	SMALLEST_PAGE = 4096,
	NAP_MICROSECONDS = 200,
	/* MAP_STACK disables transparent huge pages, which would make far more memory resident. */
	PRIVATE_PAGES = MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK,
};

/*
 * The number of a system call on user or group ids. Architectures that began with 16-bit ids have a
 * second set of calls, such as setuid32, and libc uses that set.
 */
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

/* Maps readable and writable memory with a raw system call. Returns NULL on failure. */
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

/*
 * An optional allocator behind pages_map. The recorder's hooks install one, in order to keep a list
 * of the tracer's own mappings. Without the hooks, page_source is NULL.
 */
__attribute__((weak)) HIDDEN const struct page_source {
	void *(*map)(size_t size);
	void (*forget)(const void *start);
} * page_source;

/* Returns zeroed memory, or NULL on failure. */
static inline void *pages_map(size_t size)
{
	const struct page_source *source = load_relaxed(&page_source);

	return source ? source->map(size) : kernel_map(size, PRIVATE_PAGES, -1);
}

/* Call this when memory from pages_map was unmapped or moved other than by pages_unmap. */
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

/*
 * Maps memory and stores its address in *place, which was NULL. If another thread or a signal
 * handler stores an address first, that one wins. Returns the winner, or NULL on failure.
 */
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

/*
 * A buffer that is mapped on first use and never freed. It has two sizes, so that the rarely needed
 * large one costs nothing until it is used.
 */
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
