/*
 * The channels, rules and preloads that serve a request. record sets them up through
 * liblttng-ctl, and --print-script spells out the same plan.
 */
#ifndef TOOL_PLAN_PLAN_H
#define TOOL_PLAN_PLAN_H

#include "tool/plan/request.h"

#define CHANNEL_OF_STACKS "stacks"
#define CHANNEL_OF_FREES "frees"
#define CHANNEL_OF_PACKER "packed"
#define PACKER_PROGRAM "lttng-callstack-packer"

enum {
	/*
	 * How long one event waits for room before it is counted as lost. For ever would hang
	 * the program if the daemon were killed.
	 */
	PLAN_BLOCKING_MICROSECONDS = 20 * 1000 * 1000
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

struct plan {
	VECTOR(struct channel) channels;
	string_list preloads; /* file names, in LD_PRELOAD's order */
	bool has_heap;
	bool has_packer;
	uint64_t chunk_count; /* 0 without --compact */
	uint64_t buffer_size; /* of the channel of stacks, for each CPU */
};

/* Given no buffer size, picks one that fits in shared_memory bytes. */
void plan_init(struct plan *plan, const struct request *request, uint64_t shared_memory);
void plan_deinit(struct plan *plan);

/* What the user-space channels take, on all CPUs together, and the chunks. */
uint64_t plan_shared_memory(const struct plan *plan);

/* Takes a copy of the filter, which may be NULL. Returns the rule, which is not added twice. */
struct rule *channel_add_rule(struct channel *channel, const char *event, const char *filter);

#endif
