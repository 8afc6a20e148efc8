/* SPDX-License-Identifier: MIT */
/*
 * The environment in which lttng-ust starts. Under record it names record's daemon, and the program
 * never sees that. lttng-ust keeps what getenv returns and reads it again after a fork, by when a
 * server may have written its title there, so the variables that it reads are copies.
 */
#ifndef RECORDER_UST_LTTNG_ENVIRONMENT_H
#define RECORDER_UST_LTTNG_ENVIRONMENT_H

/* Once for each process. */
void lttng_environment_override(void);

/* If the program has changed its environment meanwhile, it keeps the lent one. */
void lttng_environment_restore(void);

#endif
