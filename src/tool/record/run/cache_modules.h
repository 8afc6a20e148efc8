/* SPDX-License-Identifier: MIT */
/* Copies a recording's modules into the cache, so that it keeps its names after a rebuild. */
#ifndef TOOL_RECORD_RUN_CACHE_MODULES_H
#define TOOL_RECORD_RUN_CACHE_MODULES_H

#include "tool/record/run/recorder.h"

void cache_modules_of(const struct outcome *outcome);

#endif
