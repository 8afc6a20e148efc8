/* SPDX-License-Identifier: MIT */
/* The process that hands the pool to LTTng. packer_protocol.h says what it does on each order. */
#ifndef TOOL_RECORD_RUN_PACKER_PROCESS_H
#define TOOL_RECORD_RUN_PACKER_PROCESS_H

#include "protocol/control/packer_protocol.h"
#include "tool/model/trace_health.h"
#include "tool/record/daemon/control.h"

/* All zeroes is one that was not started, on which the other functions do nothing. */
struct packer_process {
	pid_t pid;
	int socket;
	unsigned unanswered;  /* orders */
	int64_t silent_since; /* while an order is unanswered, in milliseconds */
	bool was_stuck;
	bool has_failed; /* it did not finish the trace */
	struct packer_progress progress;
};

/* Call it once the session has started. Ends the tool with a message on failure. */
bool packer_start(struct packer_process *packer, const struct session *session,
		  const struct plan *plan, int first_pool);
bool packer_has_died(const struct packer_process *packer);

void packer_pause(struct packer_process *packer);
void packer_resume(struct packer_process *packer, bool begins_part);

/* It does not wait, so the answer is to an earlier call. */
struct packer_progress packer_ask_progress(struct packer_process *packer);

/* Whether it has left such a call unanswered for too long, as it does when LTTng makes no room. */
bool packer_is_stuck(struct packer_process *packer);

/* For when nothing more can be written. Call packer_finish afterwards. */
void packer_kill(const struct packer_process *packer);

/* Has it write what is left, and these gaps (or NULL), and end. */
struct packer_progress packer_finish(struct packer_process *packer,
				     const struct trace_health *gaps);

#endif
