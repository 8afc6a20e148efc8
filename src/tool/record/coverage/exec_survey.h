/* SPDX-License-Identifier: MIT */
/*
 * Counts every exec among the command's descendants with a perf event, so that an exec that
 * bypassed our hooks is still noticed. Where perf events are not allowed, it counts nothing.
 */
#ifndef TOOL_RECORD_COVERAGE_EXEC_SURVEY_H
#define TOOL_RECORD_COVERAGE_EXEC_SURVEY_H

#include <sys/types.h>

#include "tool/model/trace_health.h"
#include "tool/record/coverage/pool_server.h"

/* A zeroed struct watches nothing. */
struct exec_survey {
	VECTOR(struct perf_event_mmap_page *) rings;
	struct exec_count_name {
		char text[16];
		uint32_t execs;
	} * names; /* indexed like known_execs in struct shared_state */
};

/* For a process that has not run the command yet. */
void exec_survey_init(struct exec_survey *survey, pid_t pid);
void exec_survey_deinit(struct exec_survey *survey);

/* Call it often. */
void exec_survey_read(struct exec_survey *survey);

/* Adds a gap if the kernel saw more execs than our hooks did. Call it once all have ended. */
void exec_survey_explain(struct exec_survey *survey, const pool_list *pools,
			 struct trace_health *health);

#endif
