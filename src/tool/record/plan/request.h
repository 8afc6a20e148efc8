/* SPDX-License-Identifier: MIT */
/* What the user asked to have recorded. */
#ifndef TOOL_RECORD_PLAN_REQUEST_H
#define TOOL_RECORD_PLAN_REQUEST_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "tool/base/util/strings.h"

enum event_source {
	SOURCE_HEAP = 1 << 0,
	SOURCE_LOCKS = 1 << 1,
	SOURCE_FUNCTIONS = 1 << 2,
	SOURCE_MAPPINGS = 1 << 3,
	SOURCE_SCAN = 1 << 4,
	SOURCE_CPU = 1 << 5,
	SOURCE_WAITS = 1 << 6,
	SOURCE_DESCRIPTORS = 1 << 7,
};

struct request {
	char *const *command; /* ends in NULL; empty with a pid */
	VECTOR(pid_t) pids;   /* of the running processes to record */
	unsigned sources;
	string_list patterns; /* of user-space events */
	string_list kernel_events;
	char *filter;  /* or NULL */
	char *context; /* what follows "$app.callstack:" */

	char *output;	 /* absolute; NULL with a URL */
	const char *url; /* of a relay daemon */
	char *session_name;
	uint64_t buffer_size;	     /* for each CPU; 0 to have it chosen */
	uint64_t max_size;	     /* or 0 */
	uint64_t sample_bytes;	     /* between samples, on average; 0 for every allocation */
	uint64_t keep_size;	     /* or 0 */
	int64_t keep_time, duration; /* in nanoseconds, or 0 */
	int64_t min_wait;	     /* likewise */
	unsigned frequency;	     /* of CPU samples, in hertz */
	bool is_packed; /* what our hooks see goes through the pool, and not as ordinary events */
	bool force;
	bool free_stacks;
	bool lossy;
	bool snapshot;
	bool prints_script;
};

static inline bool request_rolls(const struct request *request)
{
	return request->keep_size || request->keep_time;
}

static inline void request_deinit(struct request *request)
{
	vector_deinit(&request->pids);
	strings_deinit(&request->patterns);
	strings_deinit(&request->kernel_events);
	free(request->filter);
	free(request->context);
	free(request->output);
	free(request->session_name);
}

#endif
