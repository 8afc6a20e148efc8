/* CPU samples and waits, as far as the recording's state asks for them. */
#ifndef INPROC_PROCESS_TIME_TIME_RECORDING_H
#define INPROC_PROCESS_TIME_TIME_RECORDING_H

/* Covers the threads that are there, and those to come. Not for a signal handler. */
void time_recording_start(void);

/* Leaves nothing armed. Call it while events can still be written. */
void time_recording_stop(void);

#endif
