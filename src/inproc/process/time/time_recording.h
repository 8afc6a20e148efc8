/* CPU samples and waits, as far as the recording's state asks for them. */
#ifndef INPROC_PROCESS_TIME_TIME_RECORDING_H
#define INPROC_PROCESS_TIME_TIME_RECORDING_H

#include "inproc/rebind/rebind.h"

/* Changes libc's definitions. A process that is entered late can only be sampled. */
void time_recording_hook(struct dynamic_module *libc);

/* Covers the threads that are there, and those to come. Not for a signal handler. */
void time_recording_start(void);

/* Leaves nothing armed. Call it while events can still be written. */
void time_recording_stop(void);

#endif
