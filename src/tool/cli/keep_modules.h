/* Copies a recording's modules into the cache, so that it keeps its names after a rebuild. */
#ifndef TOOL_CLI_KEEP_MODULES_H
#define TOOL_CLI_KEEP_MODULES_H

#include "tool/record/recorder.h"

void keep_modules_of(const struct outcome *outcome);

#endif
