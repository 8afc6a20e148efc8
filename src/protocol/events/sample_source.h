/* SPDX-License-Identifier: MIT */
/* The source field of a CPU sample: the mechanism that triggered it. See cpu_sampler.h. */
#ifndef PROTOCOL_EVENTS_SAMPLE_SOURCE_H
#define PROTOCOL_EVENTS_SAMPLE_SOURCE_H

enum sample_source {
	SAMPLE_BY_PERF = 1,	/* a perf event, which fires only in user mode */
	SAMPLE_BESIDE_PERF = 2, /* the timer tick, for the time that the perf event misses */
	SAMPLE_BY_TICK = 3,	/* the timer tick, in a thread that has no perf event */
};

#endif
