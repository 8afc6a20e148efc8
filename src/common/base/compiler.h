/* SPDX-License-Identifier: MIT */
/* Short names for the compiler's attributes, branch hints and atomic operations. */
#ifndef COMMON_BASE_COMPILER_H
#define COMMON_BASE_COMPILER_H

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define COLD __attribute__((cold, noinline))
#define EXPORT __attribute__((visibility("default")))
/* Put this on the extern declaration of a variable, so that accesses to it bypass the GOT. */
#define HIDDEN __attribute__((visibility("hidden")))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#define CALLER() __builtin_extract_return_addr(__builtin_return_address(0))

/* This uses initial-exec, because the dynamic TLS models can call malloc on first access. */
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

/* Keeps memory accesses in program order, as a signal handler on this thread sees them. */
#define signal_fence() __atomic_signal_fence(__ATOMIC_SEQ_CST)

#define load_relaxed(pointer) __atomic_load_n(pointer, __ATOMIC_RELAXED)
#define store_relaxed(pointer, value) __atomic_store_n(pointer, value, __ATOMIC_RELAXED)
#define load_acquire(pointer) __atomic_load_n(pointer, __ATOMIC_ACQUIRE)
#define store_release(pointer, value) __atomic_store_n(pointer, value, __ATOMIC_RELEASE)

#endif
