/* These programs judge themselves, and are built both as C and as C++. */
#ifndef TESTS_API_CHECK_H
#define TESTS_API_CHECK_H

#undef NDEBUG
#include <assert.h>
#include <lttng/ust-callstack.h>

#define NOINLINE __attribute__((noinline))
#define NO_TAIL_CALL() __asm__ volatile("")

enum {
	ROOM = 2048
};

#endif
