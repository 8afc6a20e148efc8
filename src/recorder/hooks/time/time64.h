/* SPDX-License-Identifier: MIT */
/*
 * On architectures where time_t once had 32 bits, libc has two versions of each function that takes
 * a time, such as nanosleep and __nanosleep64. A program calls the version for the time_t that it
 * was built with, so we hook both. Times pass through our hooks unread, so our own time_t does not
 * matter.
 */
#ifndef RECORDER_HOOKS_TIME_TIME64_H
#define RECORDER_HOOKS_TIME_TIME64_H

#include <time.h>

#if defined __TIMESIZE && __TIMESIZE == 32
#define IF_TIME64(...) __VA_ARGS__
#else
#define IF_TIME64(...)
#endif

/* Like HOOKED, for a symbol that has the type of another function. */
#define HOOKED_AS(symbol, function) static __typeof__(&(function)) real_##symbol

/*
 * Expands define(symbol, function, ...) for the function, and for its 64-bit version if there is
 * one.
 */
#define WITH_TIME64(define, symbol64, function, ...) \
	define(function, function, __VA_ARGS__) IF_TIME64(define(symbol64, function, __VA_ARGS__))

/* The struct hook entries for both versions. */
#define HOOK_WITH_TIME64(symbol64, function) HOOK(function) IF_TIME64(, HOOK(symbol64))

#endif
