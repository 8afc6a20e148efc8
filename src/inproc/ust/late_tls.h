/*
 * Holds lttng-ust's thread-local variables where it was loaded into a running process. They are too
 * large for the loader's spare room, so it would allocate them in the middle of each thread's first
 * event, which would be an event again.
 */
#ifndef INPROC_UST_LATE_TLS_H
#define INPROC_UST_LATE_TLS_H

/* Call it before lttng-ust starts. */
void late_tls_install(void);

#endif
