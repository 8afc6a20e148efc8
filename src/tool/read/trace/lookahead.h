/* SPDX-License-Identifier: MIT */
/*
 * Reads ahead in a trace when an event needs information from a later one. Examples are the library
 * whose constructor is running, the modules of a snapshot, and the definition of a stack id. Most
 * traces never need this, and it reads only the channels that can hold the answer.
 */
#ifndef TOOL_READ_TRACE_LOOKAHEAD_H
#define TOOL_READ_TRACE_LOOKAHEAD_H

#include "tool/read/trace/stack_values.h"
#include "tool/read/trace/tracker.h"

struct lookahead {
	const struct trace_info *present; /* the owner sets this member, and zeroes the others */
	struct trace_info whole;
	struct tracker tracker;
	struct hash_map processes; /* numbers in whole, by key and ordinal */
	bool has_modules, has_ids;
};

void lookahead_deinit(struct lookahead *lookahead);

/*
 * Returns the process's next mapping that holds the address. If name is given, it returns the next
 * mapping of that module instead. The result may be NULL.
 */
const struct mapping *lookahead_find(struct lookahead *lookahead, const struct process *process,
				     int64_t time, uint64_t address, const char *name);

/*
 * Adds every definition of a stack id in the trace to values. Returns false if that has been done
 * before.
 */
bool lookahead_define_ids(struct lookahead *lookahead, struct stack_values *values);

#endif
