/* SPDX-License-Identifier: MIT */
/* The last recording, which view and report take when given no path. */
#ifndef TOOL_BASE_SYSTEM_LAST_TRACE_H
#define TOOL_BASE_SYSTEM_LAST_TRACE_H

/* Takes an absolute path. A home that cannot be written to is no error. */
void last_trace_remember(const char *path);

/* NULL if there is none. The caller frees it. */
char *last_trace_path(void);

#endif
