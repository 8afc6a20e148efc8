/* SPDX-License-Identifier: MIT */
/*
 * The plan for a request: the LTTng channels, their event rules and sizes, and the libraries to
 * preload. record sets it up through liblttng-ctl, and --print-script prints it as lttng commands.
 */
#ifndef TOOL_RECORD_PLAN_PLAN_H
#define TOOL_RECORD_PLAN_PLAN_H

#include "protocol/control/shared_state.h"
#include "tool/record/plan/request.h"

#define CHANNEL_OF_STACKS "stacks"
#define CHANNEL_OF_FREES "frees"
#define CHANNEL_OF_PACKER "packed"

enum {
	/* How long one event waits for room before it is counted as lost. */
	PLAN_BLOCKING_MICROSECONDS = RECORDING_BLOCKING_MILLISECONDS * 1000,
	/* The packer may wait longer, since record ends the recording if the packer is stuck. */
	PLAN_PACKERS_BLOCKING_MICROSECONDS = 60 * 1000 * 1000,
};

struct rule {
	char *event;
	char *filter; /* or NULL */
	string_list exclusions;
};

struct channel {
	const char *name;
	bool in_kernel;
	bool overwrites;
	bool blocks;
	uint64_t subbuffer_size;
	uint64_t subbuffer_count;
	unsigned read_timer_microseconds;   /* or 0, for writers that wake the consumer */
	unsigned switch_timer_microseconds; /* or 0, to write only full sub-buffers */
	string_list contexts;		    /* as lttng add-context names them */
	VECTOR(struct rule) rules;
};

enum {
	/* /dev/shm counts as large if it has room for the buffers of this many processes. */
	AMPLE_PROCESSES = 32
};

struct plan {
	VECTOR(struct channel) channels;
	string_list preloads; /* file names, in LD_PRELOAD's order */
	unsigned sources;     /* the request's, and those whose events a pattern of -e names */
	bool has_tracepoints; /* of the program's own, or of LTTng's wrappers */
	bool has_packer;
	/*
	 * With buffers per process, a writer that is killed cannot stall the others. They are not
	 * used for a snapshot or with --lossy, since the events or the count of losses must outlast
	 * the process.
	 */
	bool has_buffers_per_process;
	uint64_t slab_count;  /* of the pool; 0 for ordinary events */
	uint64_t buffer_size; /* as --buffer-size would give it */
	uint32_t largest_packed_event;
	/* How many of the latest packed bytes a snapshot is sure to hold. */
	uint64_t snapshot_reach;
};

/* Given no buffer size, picks one that fits in shared_memory bytes. */
void plan_init(struct plan *plan, const struct request *request, uint64_t shared_memory);
void plan_deinit(struct plan *plan);

/* The bytes of all user-space channels on all CPUs, for each process that has lttng-ust. */
uint64_t plan_channel_memory(const struct plan *plan);

/* plan_channel_memory plus the size of the pool. */
uint64_t plan_shared_memory(const struct plan *plan);

/* Advice on how much of /dev/shm is needed, and how to enlarge it. The caller frees it. */
char *plan_advise_on_room(const struct plan *plan);

/* Copies the filter, which may be NULL. If the event has a rule already, returns that rule. */
struct rule *channel_add_rule(struct channel *channel, const char *event, const char *filter);

#endif
