/* SPDX-License-Identifier: MIT */
/* Reads the set-up of a session that was made with the lttng command, for doctor --session. */
#ifndef TOOL_RECORD_DAEMON_INSPECT_H
#define TOOL_RECORD_DAEMON_INSPECT_H

#include <stdint.h>
#include <sys/types.h>

#include "tool/base/util/strings.h"

/* A user-space channel. */
struct inspected_channel {
	char *name;
	bool is_enabled;
	uint64_t subbuffer_size;
	uint64_t lost_events;
	string_list events;   /* the patterns of its enabled rules */
	string_list contexts; /* "VPID", or "$app.callstack:user" */
};

/* A running program that has registered with the daemon. */
struct inspected_program {
	pid_t pid;
	string_list tracepoints;
};

struct inspection {
	string_list session_names; /* all of the daemon's */
	char *output;		   /* the trace's directory, or NULL if it has none here */
	bool is_started;
	VECTOR(struct inspected_channel) channels;
	VECTOR(struct inspected_program) programs;
};

enum inspection_result {
	INSPECTED,
	INSPECTION_NO_DAEMON,
	INSPECTION_NO_SESSION,
	INSPECTION_FAILED, /* an error has been printed */
};

/* Changes nothing in the session. Whatever the result, deinit the inspection. */
enum inspection_result inspection_init(struct inspection *inspection, const char *session_name);
void inspection_deinit(struct inspection *inspection);

#endif
