/* SPDX-License-Identifier: MIT */
/*
 * The things that can be wrong with a trace, each with its cure. record, report, view and doctor
 * all use these texts.
 */
#ifndef TOOL_ANALYSIS_DIAGNOSIS_H
#define TOOL_ANALYSIS_DIAGNOSIS_H

#include "common/format/context_name.h"
#include "tool/model/trace_health.h"

#define USUAL_CONTEXT "'" CONTEXT_PREFIX "user'"
#define MODULE_EVENTS "'lttng_ust_callstack:*,lttng_ust_statedump:*'"

struct diagnosis {
	const char *code; /* for programs; never changes */
	char *cause;	  /* a clause, with no capital or full stop */
	char *cure;	  /* sentences */
	/* Only whole processes are missing, so totals can be too low but not too high. */
	bool spares_recorded_processes;
};

typedef VECTOR(struct diagnosis) diagnosis_list;

void diagnosis_deinit(struct diagnosis *diagnosis);
void diagnoses_deinit(diagnosis_list *diagnoses);

/* Returns every reason why events are missing from a trace, except an overwritten beginning. */
diagnosis_list diagnose_health(const struct trace_health *health);

/* The size may be 0, if it is not known. */
struct diagnosis diagnose_lost_events(uint64_t count, uint64_t subbuffer_size, bool is_of_ros2);

/* What a session that was made by hand can lack. */
enum session_fault {
	FAULT_NO_EVENTS,
	FAULT_NO_CONTEXT,
	FAULT_NO_CONTEXT_IN_ROS2,
	FAULT_BAD_CONTEXT,
	FAULT_NO_PROVIDER,
	FAULT_NO_MODULES,
	FAULT_NO_PID,
	FAULT_MIXED_PROCESSES,
	FAULT_NO_TID,
	FAULT_UNSEEN_FORK,
};

struct diagnosis diagnose_session_fault(enum session_fault fault);

#endif
