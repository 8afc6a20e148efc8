/* What record asks of a running process, by calling a function of our library in it. */
#ifndef COMMON_RECORDING_ATTACH_ORDER_H
#define COMMON_RECORDING_ATTACH_ORDER_H

#include <stdint.h>

#define ATTACH_FUNCTION "lttng_ust_callstack_private_attach"

enum {
	ATTACH_VERSION = 2
};

enum attach_step {
	/* Loads the provider, so that no event of the session that record then starts lacks a
	 * stack. */
	ATTACH_PREPARE_TRACEPOINTS,
	ATTACH_JOIN,
	ATTACH_LEAVE,
};

enum attach_answer {
	ATTACH_UNANSWERED,
	ATTACH_OTHER_VERSION,
	ATTACH_DONE,
	ATTACH_BUSY,   /* another recording has the process */
	ATTACH_FAILED, /* for an obstacle */
};

struct attach_order {
	uint32_t version, answer; /* these two stay first in every version */
	uint32_t obstacle;
	uint32_t step;
	char state_path[128];
	char libraries[4096]; /* as LD_PRELOAD, for the programs that it goes on to run */
};

#endif
