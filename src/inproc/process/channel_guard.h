/*
 * Stands in for the operations by which probes write to a channel. That puts the write gate before
 * every event, and lets us hand lttng-ust an event's many small fields in one piece.
 */
#ifndef INPROC_PROCESS_CHANNEL_GUARD_H
#define INPROC_PROCESS_CHANNEL_GUARD_H

struct lttng_ust_tracepoint;

/* For the channels that the tracepoint writes to, and all others of their type. */
void channel_guard_install(const struct lttng_ust_tracepoint *tracepoint);

/* Erases this thread's copy of its last events' fields. */
void channel_guard_forget(void);

#endif
