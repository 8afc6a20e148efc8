/* SPDX-License-Identifier: MIT */
/* Quoting, for the shell commands that we print. */
#ifndef TOOL_BASE_UTIL_SHELL_H
#define TOOL_BASE_UTIL_SHELL_H

/* The text as one word of a POSIX shell, quoted only if it must be. The caller frees it. */
char *shell_quote(const char *text);

#endif
