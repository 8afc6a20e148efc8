/*
 * How the preload library has the provider tell the trace of a process's life. Like private_api.h,
 * it may change in any release, and is async-signal-safe.
 */
#ifndef INPROC_PROVIDER_ANNOUNCE_API_H
#define INPROC_PROVIDER_ANNOUNCE_API_H

#include <stdbool.h>

#include "common/format/process_events.h"

struct lttng_ust_tracepoint;

/*
 * Describes the process and its permanent modules. is_new makes it another instance; otherwise its
 * stacks are defined again too. is_for_good says that no session will come that has not heard this.
 * Returns whether any session listens.
 */
bool lttng_ust_callstack_private_announce(bool is_new, bool is_for_good);

/* For a session that has come after the start of the process. */
void lttng_ust_callstack_private_begin_late(void);

/* An exec that then fails is taken back by announcing the process again. */
void lttng_ust_callstack_private_end(enum process_ending ending);

const struct lttng_ust_tracepoint *lttng_ust_callstack_private_process_tracepoint(void);

#endif
