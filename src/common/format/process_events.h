/* SPDX-License-Identifier: MIT */
/* Values in the provider's process events, as doc/trace-format.md describes them. */
#ifndef COMMON_FORMAT_PROCESS_EVENTS_H
#define COMMON_FORMAT_PROCESS_EVENTS_H

enum {
	TRACE_FORMAT_VERSION = 3
};

enum process_ending {
	ENDING_EXIT,
	ENDING_EXEC,
};

#endif
