/*
 * A system call by the processor's own instruction, which passes no function of libc's.
 * Other architectures than x86-64 and aarch64 make do with libc's syscall.
 */
#ifndef TESTS_DIRECT_CALL_H
#define TESTS_DIRECT_CALL_H

#include <errno.h>
#include <unistd.h>

/* Takes the call's number and up to six arguments. Returns an error negated. */
#define DIRECT_CALL(number, ...) direct_call(number, (const long[6]){ __VA_ARGS__ })

static inline long direct_call(long number, const long arguments[6])
{
#if defined(__x86_64__)
	register long r10 __asm__("r10") = arguments[3], r8 __asm__("r8") = arguments[4];
	register long r9 __asm__("r9") = arguments[5];

	__asm__ volatile("syscall"
			 : "+a"(number)
			 : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(r10),
			   "r"(r8), "r"(r9)
			 : "rcx", "r11", "memory");
	return number;
#elif defined(__aarch64__)
	register long x8 __asm__("x8") = number, x0 __asm__("x0") = arguments[0];
	register long x1 __asm__("x1") = arguments[1], x2 __asm__("x2") = arguments[2];
	register long x3 __asm__("x3") = arguments[3], x4 __asm__("x4") = arguments[4];
	register long x5 __asm__("x5") = arguments[5];

	__asm__ volatile("svc 0"
			 : "+r"(x0)
			 : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
			 : "memory");
	return x0;
#else
	const long result = syscall(number, arguments[0], arguments[1], arguments[2], arguments[3],
				    arguments[4], arguments[5]);

	return result == -1 ? -errno : result;
#endif
}

#endif
