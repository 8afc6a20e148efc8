/* SPDX-License-Identifier: MIT */
#include "provider/settings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/format/stack_text.h"
#include "common/system/system.h"

#define MESSAGE_PREFIX "lttng-ust-callstack: "

struct settings settings = { .defaults = { .depth = STACK_DEFAULT_DEPTH } };

/*
 * Bypasses stdio, so as not to disturb the buffer or the wide orientation of the program's stderr.
 */
void provider_print(const char *format, ...)
{
	char line[256] = MESSAGE_PREFIX;
	size_t length = strlen(line);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(line + length, sizeof(line) - length, format, arguments);
	va_end(arguments);
	for (; line[length]; length++) {
		if ((unsigned char) line[length] < ' ')
			line[length] = '?';
	}
	line[length] = '\n';
	system_call(SYS_write, (long) STDERR_FILENO, line, length + 1);
}

static const char *variable(const char *name)
{
	const char *value = secure_getenv(name);

	return value && *value ? value : NULL;
}

void settings_init(void)
{
	const char *unwinder = variable("LTTNG_CALLSTACK_UNWINDER");
	const char *depth = variable("LTTNG_CALLSTACK_DEPTH");

	settings.is_debugging = variable("LTTNG_CALLSTACK_DEBUG");
	if (unwinder && !context_unwinder_parse(unwinder, &settings.defaults.unwinder))
		provider_print(
			"LTTNG_CALLSTACK_UNWINDER is '%.40s', but must be auto, fp or libunwind. Using auto.",
			unwinder);
	if (depth && !context_depth_parse(depth, &settings.defaults.depth))
		provider_print(
			"LTTNG_CALLSTACK_DEPTH is '%.40s', but must be a number from 1 to %d. Using %d.",
			depth, STACK_MAX_DEPTH, STACK_DEFAULT_DEPTH);
}
