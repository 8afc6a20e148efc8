/* SPDX-License-Identifier: MIT */
/*
 * Looks ahead in a trace, when an event needs what only a later one tells: the library whose
 * constructor is running, the modules of a snapshot, or the definition of an id. Most traces never
 * need it, and it reads only the channels that can answer.
 */
#ifndef TOOL_READ_TRACE_LOOKAHEAD_H
#define TOOL_READ_TRACE_LOOKAHEAD_H

#include "tool/read/trace/stack_values.h"
#include "tool/read/trace/tracker.h"

struct lookahead {
	const struct trace_info *present; /* set this, and zero the rest */
	struct trace_info whole;
	struct tracker tracker;
	struct hash_map processes; /* numbers in whole, by key and ordinal */
	bool has_modules, has_ids;
};

void lookahead_deinit(struct lookahead *lookahead);

/* The next mapping of the process to hold the address, or with a name to go by it. May be NULL. */
const struct mapping *lookahead_find(struct lookahead *lookahead, const struct process *process,
				     int64_t time, uint64_t address, const char *name);

/* Adds every definition in the trace. Returns false if it has done so before. */
bool lookahead_define_ids(struct lookahead *lookahead, struct stack_values *values);

#endif
