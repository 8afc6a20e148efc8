/* SPDX-License-Identifier: MIT */
/* What record and doctor say of each thing that keeps a process from being recorded. */
#ifndef TOOL_RECORD_COVERAGE_OBSTACLES_H
#define TOOL_RECORD_COVERAGE_OBSTACLES_H

#include "protocol/control/shared_state.h"

struct obstacle_text {
	const char *cause; /* follows the program's name, and has no full stop */
	const char *cure;
	bool is_whole_process; /* it is not in the trace at all, so it makes no false leaks */
};

/* Any number will do. */
const struct obstacle_text *obstacle_text(unsigned obstacle);

#endif
