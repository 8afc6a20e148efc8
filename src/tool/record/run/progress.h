/* SPDX-License-Identifier: MIT */
/*
 * A short status on the terminal, which the program is using too. It goes at the right edge of the
 * cursor's line and leaves the cursor where it was.
 */
#ifndef TOOL_RECORD_RUN_PROGRESS_H
#define TOOL_RECORD_RUN_PROGRESS_H

#include <stdint.h>

/* Does nothing during its first half second, more than a few times a second, or off a terminal. */
void progress_show(const char *activity, uint64_t bytes);
void progress_hide(void);

#endif
