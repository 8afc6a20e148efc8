/* SPDX-License-Identifier: MIT */
#include "tool/base/util/message.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static int failure_status = 2;

/* Paths and names come from users and traces, so control characters are replaced by "?". */
__attribute__((format(printf, 2, 0))) static void print(const char *label, const char *format,
							va_list arguments)
{
	char *text;

	if (vasprintf(&text, format, arguments) < 0) {
		fputs(TOOL_NAME ": error: out of memory\n", stderr);
		return;
	}
	for (char *byte = text; *byte; byte++) {
		if ((*byte > 0 && *byte < ' ' && *byte != '\n') || *byte == 0x7f)
			*byte = '?';
	}
	fprintf(stderr, TOOL_NAME ": %s%s\n", label, text);
	free(text);
}

#define PRINT_ARGUMENTS(label, format) \
	do { \
		va_list arguments; \
		va_start(arguments, format); \
		print(label, format, arguments); \
		va_end(arguments); \
	} while (0)

void message_note(const char *format, ...)
{
	PRINT_ARGUMENTS("", format);
}

void message_warning(const char *format, ...)
{
	PRINT_ARGUMENTS("warning: ", format);
}

void message_error(const char *format, ...)
{
	PRINT_ARGUMENTS("error: ", format);
}

void message_fatal(const char *format, ...)
{
	PRINT_ARGUMENTS("error: ", format);
	exit(failure_status);
}

void message_set_failure_status(int status)
{
	failure_status = status;
}
