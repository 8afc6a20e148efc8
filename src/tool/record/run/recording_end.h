/* SPDX-License-Identifier: MIT */
/* Ends a recording: flushes what is left into the trace, and reports what is missing from it. */
#ifndef TOOL_RECORD_RUN_RECORDING_END_H
#define TOOL_RECORD_RUN_RECORDING_END_H

#include "tool/record/run/live_recording.h"

enum stop_reason {
	STOP_AT_END,
	STOP_AT_MAX_SIZE,
	STOP_AT_FULL_DISK,
	STOP_AT_DEAD_SERVER,
	STOP_AT_DEAD_PACKER,
	/* With these, LTTng cannot finish the trace. */
	STOP_AT_DEAD_DAEMON,
	STOP_AT_STALL,
};

/* left, the processes that are still running, is NULL unless the command has ended. */
void recording_end(struct live_recording *recording, enum stop_reason reason,
		   const process_list *left);

/* Prints the health's remarks, from index first on. */
void recording_say_remarks(const struct trace_health *health, size_t first);

#endif
