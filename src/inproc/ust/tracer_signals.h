/*
 * Keeps lttng-ust from blocking SIGCHLD where the program has no handler for it. The kernel drops
 * such a signal only if it is not blocked. Otherwise it wakes another thread, whose epoll_wait
 * fails.
 */
#ifndef INPROC_UST_TRACER_SIGNALS_H
#define INPROC_UST_TRACER_SIGNALS_H

#include <signal.h>

/* As pthread_sigmask. */
int tracer_change_signals(int how, const sigset_t *mask, sigset_t *old);

void tracer_signals_install(void);

#endif
