/*
 * Under record, lttng-ust joins the session on the program's own thread, and keeps no thread. The
 * session never changes, so there is nothing to listen for, and a thread of ours would keep a
 * program from ending by pthread_exit, from changing its rights, and from entering a user
 * namespace. A forked child goes on writing to the buffers that it has inherited, whatever it may
 * no longer open.
 *
 * This relies on how lttng-ust's listener is written, which doc/architecture.md spells out.
 */
#ifndef INPROC_UST_REGISTRATION_H
#define INPROC_UST_REGISTRATION_H

#include "common/recording/recording_state.h"

/* Call it before lttng-ust starts. With no recording to join, lttng-ust stays idle. */
void registration_install(void);

/* The same, before it starts again. Without this, it stays idle when it does. */
void registration_prepare(void);

/* Call it afterwards. Returns why the process is not in the session, if that is known. */
enum obstacle registration_finish(void);

#endif
