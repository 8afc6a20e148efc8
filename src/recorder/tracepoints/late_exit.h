/* SPDX-License-Identifier: MIT */
/*
 * Keeps the tracer alive until every library's destructors have run. The loader finalises preloads
 * first, and lttng-ust before the libraries that the program needs only indirectly, so what those
 * free at exit would look leaked. It offers no way to ask for another order. So we hide the list of
 * the tracer's destructors from it, and run them ourselves once it has finished.
 */
#ifndef RECORDER_TRACEPOINTS_LATE_EXIT_H
#define RECORDER_TRACEPOINTS_LATE_EXIT_H

void late_exit_postpone_destructors(void);
void late_exit_run_destructors(void);

#endif
