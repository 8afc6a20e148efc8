/* SPDX-License-Identifier: MIT */
/* Makes one recording, from starting the daemon to leaving nothing behind. */
#ifndef TOOL_RECORD_RUN_RECORDER_H
#define TOOL_RECORD_RUN_RECORDER_H

#include "tool/base/system/identity.h"
#include "tool/model/process_reader.h"
#include "tool/model/trace_health.h"
#include "tool/record/plan/plan.h"

struct outcome {
	int status;	 /* the program's, as a shell would give it */
	int exec_error;	 /* an errno if it could not be run; the rest is then unset */
	bool has_failed; /* we could not record all that was asked for, and have said why */
	bool registered; /* some process has loaded the tracer, and joined */
	bool has_events;
	bool is_cut;	       /* events are missing for a reason that was printed */
	bool is_outlived;      /* it was meant to end before its processes */
	bool has_rolled;       /* its oldest events were deleted */
	bool is_size_known;    /* LTTng does not say how much of ordinary events a relay has had */
	bool are_losses_known; /* nor what a process that has ended lost of them */
	uint64_t size;
	struct trace_health health;
	char *daemon_error; /* or NULL */
	/* For naming the trace's frames after a rebuild. */
	identity_list users;	    /* whose processes were recorded */
	string_list modules;	    /* each is a build ID, a space and a path */
	VECTOR(int) replaced_files; /* open, of modules whose paths now lead to others */
};

void outcome_deinit(struct outcome *outcome);

/* Once for each run of the tool. Ends it with a message if the program cannot be started. */
struct outcome recorder_run(const struct request *request, const struct plan *plan);
/*
 * The same for processes that are running. keep_modules is called once they have joined, so that
 * the trace has its names while it is being recorded.
 */
struct outcome recorder_attach(const struct request *request, const struct plan *plan,
			       const struct process_reader *reader,
			       void (*keep_modules)(const struct outcome *outcome));

#endif
