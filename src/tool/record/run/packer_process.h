/* SPDX-License-Identifier: MIT */
/* record's handle on the packer process. packer_protocol.h describes each order. */
#ifndef TOOL_RECORD_RUN_PACKER_PROCESS_H
#define TOOL_RECORD_RUN_PACKER_PROCESS_H

#include "protocol/control/packer_protocol.h"
#include "tool/model/trace_health.h"
#include "tool/record/daemon/control.h"

/* On a zeroed struct, whose packer was never started, the functions do nothing. */
struct packer_process {
	pid_t pid;
	int socket;
	unsigned unanswered;  /* how many orders await an answer */
	int64_t silent_since; /* while an order is unanswered, in milliseconds */
	bool was_stuck;
	bool has_failed; /* it did not finish the trace */
	struct packer_progress progress;
};

/* Call it once the session has started. Prints an error and returns false on failure. */
bool packer_start(struct packer_process *packer, const struct session *session,
		  const struct plan *plan, int first_pool);
bool packer_has_died(const struct packer_process *packer);

void packer_pause(struct packer_process *packer);
void packer_resume(struct packer_process *packer, bool begins_part);

/* Does not wait, so it returns the answer to an earlier request. */
struct packer_progress packer_ask_progress(struct packer_process *packer);

/* Whether the packer has not answered for too long, as happens when LTTng's buffers stay full. */
bool packer_is_stuck(struct packer_process *packer);

/* For when nothing more can be written. Call packer_finish afterwards. */
void packer_kill(const struct packer_process *packer);

/* Makes the packer write what is left, and these gaps (or NULL), and exit. */
struct packer_progress packer_finish(struct packer_process *packer,
				     const struct trace_health *gaps);

#endif
