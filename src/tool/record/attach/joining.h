/* SPDX-License-Identifier: MIT */
/*
 * Makes running processes join a recording. A running lttng-ust cannot be moved to our private
 * daemon. So a process whose ordinary events are wanted also joins a second session, on a daemon
 * that it already uses.
 */
#ifndef TOOL_RECORD_ATTACH_JOINING_H
#define TOOL_RECORD_ATTACH_JOINING_H

#include "tool/record/attach/admission.h"
#include "tool/record/run/live_recording.h"

#define LTTNG_UST_LIBRARY "/liblttng-ust.so."

struct candidate {
	pid_t pid;
	char *name;
	bool is_named;		/* by the user; any other is a descendant of one that is */
	int watcher;		/* becomes readable when it ends; or -1 */
	struct refusal refusal; /* if it has a cause, the process is left alone */
	bool needs_session;
	bool is_unheard; /* it has joined, but its own tracepoints will be missing */
};

typedef VECTOR(struct candidate) candidate_list;

struct joining {
	struct live_recording *recording;
	const struct process_reader *reader;
	const char *library;
	char *preload; /* LD_PRELOAD for the programs that the processes go on to run */
};

/*
 * Each candidate either joins or gets a refusal. Prints an error and returns false if the second
 * session cannot be set up.
 */
bool joining_run(struct candidate *candidates, size_t count, const struct joining *joining);

#endif
