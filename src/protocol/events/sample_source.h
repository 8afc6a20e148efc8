/* SPDX-License-Identifier: MIT */
/* What prompted a CPU sample. */
#ifndef PROTOCOL_EVENTS_SAMPLE_SOURCE_H
#define PROTOCOL_EVENTS_SAMPLE_SOURCE_H

enum sample_source {
	SAMPLE_BY_PERF = 1,	/* a perf event, outside the kernel */
	SAMPLE_BESIDE_PERF = 2, /* the kernel's tick, for the time that the perf event misses */
	SAMPLE_BY_TICK = 3,	/* the tick alone, in a thread that has no perf event */
};

#endif
