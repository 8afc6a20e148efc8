/* Keeps the compiler from removing or merging the calls that the tests count. */
#ifndef TESTS_REPORT_COMMON_H
#define TESTS_REPORT_COMMON_H

#include <stdlib.h>

#ifdef __clang__
#define APART __attribute__((noinline))
#else
#define APART __attribute__((noipa))
#endif

#define CHECK(condition) ((condition) ? (void) 0 : abort())

static inline __attribute__((always_inline)) void *used(void *block)
{
	__asm__ volatile("" : "+r"(block) : : "memory");
	return block;
}

/* After a call, so that it does not become a jump. */
#define STAY() __asm__ volatile("" : : : "memory")

#endif
