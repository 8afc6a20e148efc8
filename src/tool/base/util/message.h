/* SPDX-License-Identifier: MIT */
/*
 * Messages for the user, on stderr. Each names a cause and, where there is one, a cure.
 *
 * A function that fails prints its error here and returns failure, so its callers only clean up and
 * pass the failure on. Only the commands exit, and the allocators of memory.h.
 */
#ifndef TOOL_BASE_UTIL_MESSAGE_H
#define TOOL_BASE_UTIL_MESSAGE_H

#include <stdbool.h>

#include "common/base/compiler.h"

#define TOOL_NAME "lttng-callstack"

void message_note(const char *format, ...) PRINTF_LIKE(1);
void message_warning(const char *format, ...) PRINTF_LIKE(1);
void message_error(const char *format, ...) PRINTF_LIKE(1);

/* Prints an error and yields false, so that a function can end in "return message_failure(...)". */
#define message_failure(...) (message_error(__VA_ARGS__), false)

/* Prints an error and exits with the running command's failure status. */
_Noreturn void message_fatal(const char *format, ...) PRINTF_LIKE(1);
void message_set_failure_status(int status);

#endif
