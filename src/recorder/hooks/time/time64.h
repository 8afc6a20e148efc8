/* SPDX-License-Identifier: MIT */
/*
 * Where time_t once had 32 bits, libc has a second function for each that takes a time, under
 * another name. A program calls whichever fits the size of time_t that it was built with, so we
 * hook both. Times pass through our hooks unread, so the size that we are built with does not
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

/* As HOOKED, for a symbol that has the function's type. */
#define HOOKED_AS(symbol, function) static __typeof__(&(function)) real_##symbol

/* For a macro that defines a hook from a symbol, a function's name, and more. */
#define WITH_TIME64(define, symbol64, function, ...) \
	define(function, function, __VA_ARGS__) IF_TIME64(define(symbol64, function, __VA_ARGS__))

/* The entries of those two hooks. */
#define HOOK_WITH_TIME64(symbol64, function) HOOK(function) IF_TIME64(, HOOK(symbol64))

#endif
