/* SPDX-License-Identifier: MIT */
/* What the user asked record to do: the command line, parsed and checked. */
#ifndef TOOL_RECORD_PLAN_REQUEST_H
#define TOOL_RECORD_PLAN_REQUEST_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "tool/base/util/strings.h"
#include "tool/record/plan/event_sources.h"

struct request {
	char *const *command; /* ends in NULL; empty with a pid */
	VECTOR(pid_t) pids;   /* of the running processes to record */
	unsigned sources;     /* a set of enum source_id */
	string_list patterns; /* of user-space events */
	string_list kernel_events;
	/*
	 * The values of --filter, --under and --under-library, and the LTTng filter made of them.
	 */
	string_list conditions, under_functions, under_libraries;
	char *filter;	      /* or NULL */
	char *context;	      /* what follows "$app.callstack:" */
	const char *unwinder; /* as in a context's name: "", "_fp" or "_libunwind" */

	char *output;	 /* absolute; NULL with a URL */
	const char *url; /* of a relay daemon */
	char *session_name;
	uint64_t buffer_size;	     /* for each CPU; 0 to have it chosen */
	uint64_t max_size;	     /* or 0 */
	uint64_t sample_bytes;	     /* between samples, on average; 0 for every allocation */
	uint64_t keep_size;	     /* or 0 */
	int64_t keep_time, duration; /* in nanoseconds, or 0 */
	uint64_t min_wait;	     /* in nanoseconds */
	uint64_t frequency;	     /* of CPU samples, in hertz */
	bool is_packed;		     /* our hooks write to the pool, and fire no ordinary events */
	bool force;
	bool lossy;
	bool snapshot;
	bool prints_script;
	bool is_trace_temporary; /* top deletes it afterwards, so record prints no summary */
};

enum packing {
	PACKING_IF_POSSIBLE,
	PACKING_ALWAYS,
	PACKING_NEVER,
};

/*
 * Fills in what follows from the user's choices: the default and implied sources, is_packed, the
 * session's name and the output. The subject, a program or a pid, goes into the session's name.
 * output is the value of -o, or NULL. Prints an error and returns false on failure.
 */
bool request_complete(struct request *request, enum packing packing, const char *subject,
		      const char *output);
void request_deinit(struct request *request);

static inline bool request_has_filter(const struct request *request)
{
	return request->conditions.count || request->under_functions.count ||
	       request->under_libraries.count;
}

/* Whether --keep was given, so that the trace is rotated and its oldest chunks are deleted. */
static inline bool request_rolls(const struct request *request)
{
	return request->keep_size || request->keep_time;
}

#endif
