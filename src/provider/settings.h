/* SPDX-License-Identifier: MIT */
/* The provider's settings, which it reads once from LTTNG_CALLSTACK_* variables as it loads. */
#ifndef PROVIDER_SETTINGS_H
#define PROVIDER_SETTINGS_H

#include "common/base/compiler.h"
#include "common/format/context_name.h"

struct settings {
	struct context_options defaults;
	bool is_debugging;
};

extern struct settings settings;

void settings_init(void);

/* Prints one line on stderr. Do not call this from a tracing callback. */
void provider_print(const char *format, ...) PRINTF_LIKE(1);

#endif
