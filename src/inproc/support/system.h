/*
 * System calls that leave no mark on the program: errno is kept, and they are neither cancellation
 * points nor seen by libraries that wrap libc's functions.
 */
#ifndef INPROC_SUPPORT_SYSTEM_H
#define INPROC_SUPPORT_SYSTEM_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* No target has smaller pages, so what holds for one byte holds for this much around it. */
enum {
	SMALLEST_PAGE = 4096
};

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

/* Zeroed memory, or NULL. */
static inline void *pages_map(size_t size)
{
#ifdef SYS_mmap2
	const long number = SYS_mmap2;
#else
	const long number = SYS_mmap;
#endif
#ifdef __s390__
	long arguments[] = { 0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0 };
	long result = system_call(number, arguments);
#else
	/* MAP_STACK keeps these out of huge pages, which would make far more of them resident. */
	long result = system_call(number, NULL, size, PROT_READ | PROT_WRITE,
				  MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1L, 0L);
#endif

	return result < 0 && result > -SMALLEST_PAGE ? NULL : (void *) result;
}

static inline void pages_unmap(void *start, size_t size)
{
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
