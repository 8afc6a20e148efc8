/* SPDX-License-Identifier: MIT */
/* The probes of all our tracepoints, which the library's constructors register. */
#ifndef RECORDER_TRACEPOINTS_TRACEPOINT_PROBES_H
#define RECORDER_TRACEPOINTS_TRACEPOINT_PROBES_H

#include "common/base/compiler.h"

/* An optional callback, which the last of those constructors calls. */
extern HIDDEN void (*after_probes)(void);

#endif
