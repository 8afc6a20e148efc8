/* SPDX-License-Identifier: MIT */
/*
 * Has the kernel tell us of every exec below the command, so that one which went round all of the
 * preload library's hooks is still noticed. Where perf events are not allowed, it learns nothing.
 */
#ifndef TOOL_RECORD_COVERAGE_EXEC_SURVEY_H
#define TOOL_RECORD_COVERAGE_EXEC_SURVEY_H

#include <sys/types.h>

#include "tool/model/trace_health.h"
#include "tool/record/coverage/pool_server.h"

/* All zeroes is one that watches nothing. */
struct exec_survey {
	VECTOR(struct perf_event_mmap_page *) rings;
	struct exec_count_name {
		char text[16];
		uint32_t execs;
	} * names; /* one for each of the recording's counts */
};

/* For a process that has not run the command yet. */
void exec_survey_init(struct exec_survey *survey, pid_t pid);
void exec_survey_deinit(struct exec_survey *survey);

/* Call it often. */
void exec_survey_read(struct exec_survey *survey);

/* Adds a gap if more programs ran than the pools account for. None may be running. */
void exec_survey_explain(struct exec_survey *survey, const pool_list *pools,
			 struct trace_health *health);

#endif
