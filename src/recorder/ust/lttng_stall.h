/* SPDX-License-Identifier: MIT */
/*
 * Detects that LTTng has stopped freeing buffer space for ordinary events. Every event would then
 * block for its full timeout, so we report the stall to record, which ends the recording.
 */
#ifndef RECORDER_UST_LTTNG_STALL_H
#define RECORDER_UST_LTTNG_STALL_H

#include <stdbool.h>

/* Call these around each event. The second is not called for an event that LTTng drops. */
void lttng_stall_begin_event(void);
void lttng_stall_end_event(void);

/* For callers that cannot see whether the event was written. If it did not time out, it was. */
void lttng_stall_end_event_if_quick(void);

#endif
