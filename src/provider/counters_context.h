/* SPDX-License-Identifier: MIT */
/* The context "$app.callstack:counters", which records the thread's counters and no stack. */
#ifndef PROVIDER_COUNTERS_CONTEXT_H
#define PROVIDER_COUNTERS_CONTEXT_H

#include "common/format/counters_text.h"

/* Writes COUNTERS_TEXT_SIZE bytes. It is async-signal-safe. */
void counters_context_write(char *out);

#endif
