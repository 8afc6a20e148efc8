/* What the checks of a session and of a trace have in common. */
#ifndef TOOL_DOCTOR_CURES_H
#define TOOL_DOCTOR_CURES_H

#include <stdint.h>

#include "common/format/context_name.h"
#include "tool/doctor/findings.h"

#define USUAL_CONTEXT "'" CONTEXT_PREFIX "user'"
#define MODULE_EVENTS "'lttng_ust_callstack:*,lttng_ust_statedump:*'"

void cure_context_name(struct findings *findings);
void cure_missing_provider(struct findings *findings);
void cure_lost_events(struct findings *findings, uint64_t subbuffer_size);

/* Takes what follows "$app.callstack:". */
bool context_holds_addresses(const char *name);

#endif
