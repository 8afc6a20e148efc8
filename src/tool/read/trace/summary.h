/* SPDX-License-Identifier: MIT */
/* What a trace holds, without naming any frame. */
#ifndef TOOL_READ_TRACE_SUMMARY_H
#define TOOL_READ_TRACE_SUMMARY_H

#include "tool/base/util/string_pool.h"
#include "tool/model/trace_health.h"

struct summary_event {
	const char *name;
	uint64_t count;	     /* 0 if it was enabled and never fired */
	bool is_bookkeeping; /* a module event, the state dump or an lttng_ust_lib event */
};

/* One of our contexts. The counts leave out bookkeeping events, whose value is normally empty. */
struct summary_context {
	const char *name; /* what follows "$app.callstack:" */
	uint64_t stacks;
	uint64_t empty; /* events from before the provider was loaded */
	uint64_t errors;
	const char *error; /* the provider's first message, or NULL */
};

struct summary_module {
	const char *path;
	const char *build_id; /* in hexadecimal; empty unless a module event gave it */
};

struct trace_summary {
	struct trace_health health;
	uint64_t event_count;	      /* all of them */
	uint64_t program_event_count; /* without bookkeeping */
	bool is_partial;	      /* reading stopped at max_events */
	bool lacks_vpid;	      /* some user-space channel does not tell processes apart */
	bool has_kernel_stacks;
	VECTOR(struct summary_event) events;
	VECTOR(struct summary_context) contexts;
	VECTOR(struct summary_module) modules; /* each path once */
	struct string_pool strings;
};

/*
 * Reads the trace. If max_events is above 0, it stops after that many of the program's events.
 * Returns NULL, or a message that the caller frees. Deinitialise the summary in either case.
 */
char *trace_summary_init(struct trace_summary *summary, const char *path, uint64_t max_events);
void trace_summary_deinit(struct trace_summary *summary);

#endif
