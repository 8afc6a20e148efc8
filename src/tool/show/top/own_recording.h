/* SPDX-License-Identifier: MIT */
/* The record that top runs for itself, off the terminal. */
#ifndef TOOL_SHOW_TOP_OWN_RECORDING_H
#define TOOL_SHOW_TOP_OWN_RECORDING_H

#include <sys/types.h>

#include "tool/base/util/strings.h"

struct own_recording {
	char *folder; /* a temporary one; NULL unless it was started */
	char *trace;
	int output; /* all that record and its command print */
	pid_t pid;  /* 0 once it has ended */
	int status;
};

/* The words follow "record -o TRACE". With no trace, it goes in the temporary folder. */
void own_recording_start(struct own_recording *recording, const char *trace,
			 const string_list *words);
bool own_recording_is_running(struct own_recording *recording);

/* Asks it to end, and waits; a signal to us meanwhile kills it. Then prints its output. */
void own_recording_finish(struct own_recording *recording);

#endif
