/* SPDX-License-Identifier: MIT */
/*
 * Keeps the tracer working until the destructors of all libraries have run. The loader finalises
 * preloaded libraries first, and finalises lttng-ust before the program's indirect dependencies.
 * Whatever those free at exit would look leaked, and the order cannot be configured. So we hide the
 * tracer's destructors from the loader, and run them ourselves once it has finished.
 */
#ifndef RECORDER_TRACEPOINTS_LATE_EXIT_H
#define RECORDER_TRACEPOINTS_LATE_EXIT_H

void late_exit_postpone_destructors(void);
void late_exit_run_destructors(void);

#endif
