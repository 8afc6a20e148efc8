/* SPDX-License-Identifier: MIT */
/*
 * The value of the context "$app.callstack:counters": the thread's counters as six hexadecimal
 * numbers of fixed width, with a space between them. A number wraps round when it outgrows its
 * width, so a reader must take differences modulo that width.
 */
#ifndef COMMON_FORMAT_COUNTERS_TEXT_H
#define COMMON_FORMAT_COUNTERS_TEXT_H

#define COUNTERS_CONTEXT "counters"

enum counter {
	COUNTER_CPU_TIME,  /* in nanoseconds */
	COUNTER_RUN_DELAY, /* nanoseconds spent runnable but not running, or 0 if unknown */
	COUNTER_MINOR_FAULTS,
	COUNTER_MAJOR_FAULTS,
	COUNTER_SLEEPS,
	COUNTER_PREEMPTIONS,
	COUNTER_COUNT
};

enum {
	TIME_COUNTER_DIGITS = 12,
	OTHER_COUNTER_DIGITS = 8,
	/* With the terminator. */
	COUNTERS_TEXT_SIZE = 2 * TIME_COUNTER_DIGITS + 4 * OTHER_COUNTER_DIGITS + COUNTER_COUNT,
};

static inline int counter_digits(enum counter counter)
{
	return counter <= COUNTER_RUN_DELAY ? TIME_COUNTER_DIGITS : OTHER_COUNTER_DIGITS;
}

#endif
