/*
 * What the provider offers to our other libraries. They are released together, so any of it may
 * change. All of it is async-signal-safe.
 */
#ifndef INPROC_PROVIDER_PRIVATE_API_H
#define INPROC_PROVIDER_PRIVATE_API_H

#include <stdint.h>

#include "common/format/context_name.h"

/*
 * The id that the id form gives the stack whose first frame is the return address ip, or 0 if there
 * is no memory. It defines the id in no channel, and sends no module event. options must stay in
 * place and unchanged for the life of the process; its form is ignored.
 */
uint64_t lttng_ust_callstack_private_id(uintptr_t ip, const struct context_options *options);

/* For a child that was made without atfork handlers. A second call does no harm. */
void lttng_ust_callstack_private_forked(void);

#endif
