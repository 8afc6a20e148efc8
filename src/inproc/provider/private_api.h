/*
 * What the provider offers to our other libraries. They are released together, so any of it may
 * change. All of it is async-signal-safe.
 */
#ifndef INPROC_PROVIDER_PRIVATE_API_H
#define INPROC_PROVIDER_PRIVATE_API_H

/* For a child that was made without atfork handlers. A second call does no harm. */
void lttng_ust_callstack_private_forked(void);

#endif
