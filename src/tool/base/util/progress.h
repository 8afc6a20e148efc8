/* SPDX-License-Identifier: MIT */
/*
 * A short status on the terminal during long work, such as "reading the trace: 40%". It goes to
 * stderr, and only if that is a terminal and we are in the foreground. There is one status at a
 * time.
 */
#ifndef TOOL_BASE_UTIL_PROGRESS_H
#define TOOL_BASE_UTIL_PROGRESS_H

#include "common/base/compiler.h"

enum progress_place {
	/* On a line of its own, in the style of our messages. */
	PROGRESS_ON_OWN_LINE,
	/*
	 * For a terminal that the recorded program is using too: in brackets at the right edge of
	 * the cursor's line, leaving the cursor where it was. The text gets 22 columns.
	 */
	PROGRESS_AT_RIGHT_EDGE,
};

/*
 * Call it often. It draws nothing in the first half second, and then four times a second at most.
 */
void progress_show(enum progress_place place, const char *format, ...) PRINTF_LIKE(2);

/* Erases the status, if one is shown. Call it when the work ends, and before printing a message. */
void progress_hide(void);

#endif
