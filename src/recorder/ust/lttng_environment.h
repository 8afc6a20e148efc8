/* SPDX-License-Identifier: MIT */
/*
 * Swaps environ for a copy while lttng-ust starts. Under record, the copy points lttng-ust to
 * record's private daemon, and the program never sees those variables.
 *
 * The strings that lttng-ust reads are copied too. It keeps the pointers from getenv and reads them
 * again after a fork, by when a server may have overwritten the originals with its process title.
 */
#ifndef RECORDER_UST_LTTNG_ENVIRONMENT_H
#define RECORDER_UST_LTTNG_ENVIRONMENT_H

/* Call this once in each process. */
void lttng_environment_override(void);

/* If the program has changed its environment meanwhile, the copy stays in place. */
void lttng_environment_restore(void);

#endif
