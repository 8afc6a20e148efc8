/* SPDX-License-Identifier: MIT */
/* The kernel session for -k. It is on root's daemon, and is limited to the recorded processes. */
#ifndef TOOL_RECORD_RUN_KERNEL_H
#define TOOL_RECORD_RUN_KERNEL_H

#include "tool/base/system/child_process.h"
#include "tool/record/daemon/control.h"
#include "tool/record/run/output_directory.h"

struct kernel_session {
	struct session session;
	bool is_tagging; /* our new children go into the time namespace that the filter tests */
	bool tracks_by_pid;
	VECTOR(pid_t) tracked;
};

/*
 * Prints an error and returns false on failure. Call it last before program_init: every process
 * that we start until kernel_session_follow is recorded.
 */
bool kernel_session_create(struct kernel_session *kernel, const struct request *request,
			   const struct output_directory *output, const struct plan *plan);

/*
 * Call it before the session starts, and often afterwards, with the processes to record. The first
 * call prints an error and returns false if no process can be tracked.
 */
bool kernel_session_follow(struct kernel_session *kernel, const process_list *processes);

#endif
