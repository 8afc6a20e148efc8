/*
 * Has the kernel tell us of every exec below the command, so that one which went round all of the
 * preload library's hooks is still noticed. Where perf events are not allowed, it learns nothing.
 */
#ifndef TOOL_COVERAGE_EXEC_CENSUS_H
#define TOOL_COVERAGE_EXEC_CENSUS_H

#include <sys/types.h>

#include "tool/coverage/pool_server.h"
#include "tool/model/trace_health.h"

/* All zeroes is one that watches nothing. */
struct exec_census {
	VECTOR(struct perf_event_mmap_page *) rings;
	struct census_name {
		char text[16];
		uint32_t execs;
	} * names; /* one for each of the recording's counts */
};

/* For a process that has not run the command yet. */
void exec_census_init(struct exec_census *census, pid_t pid);
void exec_census_deinit(struct exec_census *census);

/* Call it often. */
void exec_census_read(struct exec_census *census);

/* Adds a gap if more programs ran than the pools account for. None may be running. */
void exec_census_explain(struct exec_census *census, const pool_list *pools,
			 struct trace_health *health);

#endif
