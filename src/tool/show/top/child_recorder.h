/* SPDX-License-Identifier: MIT */
/* The record that top runs for itself, off the terminal. */
#ifndef TOOL_SHOW_TOP_CHILD_RECORDER_H
#define TOOL_SHOW_TOP_CHILD_RECORDER_H

#include <sys/types.h>

#include "tool/base/util/strings.h"

struct child_recorder {
	char *directory; /* a temporary one; NULL unless it was started */
	char *trace;
	int output; /* all that record and its command print */
	pid_t pid;  /* 0 once it has ended */
	int status;
};

/* The words follow "record -o TRACE". With no trace, it goes in the temporary directory. */
bool child_recorder_start(struct child_recorder *recording, const char *trace,
			  const string_list *words);
bool child_recorder_is_running(struct child_recorder *recording);

/* Asks it to end, and waits; a signal to us meanwhile kills it. Then prints its output. */
void child_recorder_finish(struct child_recorder *recording);

#endif
