/* SPDX-License-Identifier: MIT */
/* The second session that -k needs, on the root daemon, kept to the command's processes. */
#ifndef TOOL_RECORD_RUN_KERNEL_H
#define TOOL_RECORD_RUN_KERNEL_H

#include "tool/base/system/child_process.h"
#include "tool/record/daemon/control.h"
#include "tool/record/run/output_directory.h"

struct kernel_session {
	struct session session;
	bool is_tagging; /* the processes that we start */
	bool tracks_by_pid;
	VECTOR(pid_t) tracked;
};

/*
 * Creates it, or ends the tool with a message that says what is missing. Call it last before
 * program_init: it marks every process that we start until kernel_session_follow.
 */
bool kernel_session_create(struct kernel_session *kernel, const struct request *request,
			   const struct output_directory *output, const struct plan *plan);

/* Call it before the session starts, and often afterwards, with the processes to record. */
bool kernel_session_follow(struct kernel_session *kernel, const process_list *processes);

#endif
