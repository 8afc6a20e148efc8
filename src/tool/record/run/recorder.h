/* SPDX-License-Identifier: MIT */
/* Makes one recording, from starting the daemon to leaving nothing behind. */
#ifndef TOOL_RECORD_RUN_RECORDER_H
#define TOOL_RECORD_RUN_RECORDER_H

#include "tool/base/system/identity.h"
#include "tool/model/trace_health.h"
#include "tool/record/plan/plan.h"

struct outcome {
	/* If false, an error was printed or setup_signal came, and the other fields are unset. */
	bool is_set_up;
	int setup_signal;
	int status;	 /* the program's, as a shell would give it */
	int exec_error;	 /* an errno if it could not be run; the rest is then unset */
	bool has_failed; /* we could not record all that was asked for, and have printed why */
	bool registered; /* some process has loaded the tracer, and joined */
	bool has_events;
	bool is_cut;	       /* events are missing for a reason that was printed */
	bool is_outlived;      /* the recording was meant to end before its processes */
	bool has_rolled;       /* its oldest events were deleted */
	bool is_size_known;    /* not for ordinary events that went to a relay */
	bool are_losses_known; /* not if those events had buffers per process */
	uint64_t size;
	struct trace_health health;
	char *daemon_error; /* or NULL */
	/* For naming the trace's frames after a rebuild. */
	identity_list users;	    /* whose processes were recorded */
	string_list modules;	    /* each is a build ID, a space and a path */
	VECTOR(int) replaced_files; /* open modules that have been deleted or replaced on disk */
};

void outcome_deinit(struct outcome *outcome);

/* The status with which record exits. */
int outcome_exit_status(const struct outcome *outcome);

/*
 * Records the request's command or its running processes. Whatever happens, all of our helper
 * processes have ended when it returns. It takes over the signals, so call it once per process.
 */
struct outcome recorder_run(const struct request *request, const struct plan *plan);

/* Remembers the trace as the default for report, and copies its modules into the module cache. */
void recorder_remember(const struct request *request, const struct outcome *outcome);

#endif
