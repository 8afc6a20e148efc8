/* SPDX-License-Identifier: MIT */
/*
 * Notices that LTTng has stopped making room for ordinary events. Each such event would wait for
 * its full timeout, so record must hear of it, and end the recording.
 */
#ifndef RECORDER_UST_LTTNG_STALL_H
#define RECORDER_UST_LTTNG_STALL_H

#include <stdbool.h>

/* Around each event. One that LTTng drops has no end. */
void lttng_stall_begin_event(void);
void lttng_stall_end_event(void);

/* For an event of which we do not learn whether it was written. It was, if it was quick. */
void lttng_stall_end_event_if_quick(void);

#endif
