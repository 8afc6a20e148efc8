/* SPDX-License-Identifier: MIT */
/* What the environment asks of the provider. Read once, at load. */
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

/* One line on stderr. Not for callbacks. */
void provider_print(const char *format, ...) PRINTF_LIKE(1);

#endif
