/* SPDX-License-Identifier: MIT */
/* The "record" process that top starts, in a session of its own and with its output in a file. */
#ifndef TOOL_SHOW_TOP_CHILD_RECORDER_H
#define TOOL_SHOW_TOP_CHILD_RECORDER_H

#include <sys/types.h>

#include "tool/base/util/strings.h"

struct child_recorder {
	char *directory; /* temporary; NULL unless the recorder was started */
	char *trace;
	int output; /* all that record and its command print */
	pid_t pid;  /* 0 once it has ended */
	int status;
};

/*
 * Runs "record -o TRACE WORDS...". If trace is NULL, the trace goes in the temporary directory.
 * Prints an error and returns false on failure.
 */
bool child_recorder_start(struct child_recorder *recording, const char *trace,
			  const string_list *words);
bool child_recorder_is_running(struct child_recorder *recording);

/* Sends SIGTERM, waits, and prints record's output. After 3 s, a signal to us kills record. */
void child_recorder_finish(struct child_recorder *recording);

#endif
