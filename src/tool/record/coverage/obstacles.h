/* SPDX-License-Identifier: MIT */
/* The message for each obstacle, that is, each reason why a process is not fully recorded. */
#ifndef TOOL_RECORD_COVERAGE_OBSTACLES_H
#define TOOL_RECORD_COVERAGE_OBSTACLES_H

#include "protocol/control/shared_state.h"

struct obstacle_text {
	const char *cause; /* follows the program's name, and has no full stop */
	const char *cure;
	bool is_whole_process; /* the process is wholly missing, so it causes no false leaks */
};

/* An unknown number gives the text of OBSTACLE_NONE. */
const struct obstacle_text *obstacle_text(unsigned obstacle);

#endif
