/* What record asks of a running process, by calling a function of the preload library in it. */
#ifndef COMMON_RECORDING_ATTACH_ORDER_H
#define COMMON_RECORDING_ATTACH_ORDER_H

#include <stdint.h>

#define ATTACH_FUNCTION "lttng_ust_callstack_private_attach"

enum {
	ATTACH_VERSION = 1
};

enum attach_answer {
	ATTACH_UNANSWERED,
	ATTACH_OTHER_VERSION,
	ATTACH_DONE,
	ATTACH_INVITED,	      /* one of lttng-ust's own threads will join, in its own time */
	ATTACH_BUSY,	      /* another recording has the process */
	ATTACH_UNPREPARED,    /* its hooks were chosen for another kind of recording */
	ATTACH_FAILED,	      /* for an obstacle */
	ATTACH_CANNOT_SAMPLE, /* its own lttng-ust may allocate in an event */
};

struct attach_order {
	uint32_t version, answer; /* these two stay first in every version */
	uint32_t obstacle;
	uint8_t leaves, wants_heap, wants_mappings, wants_cpu;
	uint64_t sample_bytes;
	uint64_t wait_page; /* on which a thread of lttng-ust's waits for a daemon, or 0 */
	char state_path[128];
	char libraries[4096]; /* as LD_PRELOAD, for the programs that it goes on to run */
};

#endif
