/* SPDX-License-Identifier: MIT */
/*
 * Reads the finished trace for what LTTng's daemons do not report. The recorded processes control
 * its bytes, so it is parsed in a child process without privileges.
 */
#ifndef TOOL_RECORD_RUN_READ_BACK_H
#define TOOL_RECORD_RUN_READ_BACK_H

#include <stdint.h>

#include "tool/base/util/strings.h"

struct read_back {
	bool has_processes;
	uint64_t discarded_events; /* by the streams' own counts */
	uint64_t own_events;	   /* the programs' own tracepoints; counted only on request */
	string_list modules;	   /* each is a build ID, a space and a path */
	VECTOR(int) pids;	   /* those of our own namespace */
};

/* Returns false if the child has failed. */
bool read_back_init(struct read_back *ret, const char *trace, bool counts_own_events);
void read_back_deinit(struct read_back *read_back);

#endif
