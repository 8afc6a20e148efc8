/* SPDX-License-Identifier: MIT */
/* Values in the events of --realtime and --faults, which doc/trace-format.md describes. */
#ifndef PROTOCOL_EVENTS_REALTIME_EVENTS_H
#define PROTOCOL_EVENTS_REALTIME_EVENTS_H

#define REALTIME_PROVIDER "lttng_ust_callstack_realtime"

/* Why a call of libc does not belong in real-time code. */
enum unsafe_call_kind {
	UNSAFE_LOCK = 1,
	UNSAFE_WAIT,
	UNSAFE_SYSTEM_CALL,
};

enum counters_flag {
	COUNTERS_ARE_FIRST = 1 << 0, /* they begin the thread's account, and count nothing */
	COUNTERS_ARE_LAST = 1 << 1,
	COUNTERS_SHOW_PREEMPTION = 1 << 2,
};

#endif
