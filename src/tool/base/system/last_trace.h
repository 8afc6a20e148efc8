/* SPDX-License-Identifier: MIT */
/* The path of the last recording, which view and report use when they are given none. */
#ifndef TOOL_BASE_SYSTEM_LAST_TRACE_H
#define TOOL_BASE_SYSTEM_LAST_TRACE_H

/* Takes an absolute path. Does nothing if the home directory cannot be written to. */
void last_trace_remember(const char *path);

/* NULL if there is none. The caller frees it. */
char *last_trace_path(void);

#endif
