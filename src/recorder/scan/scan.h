/* SPDX-License-Identifier: MIT */
/* Finds the blocks that nothing points to as a process ends, and writes them to the trace. */
#ifndef RECORDER_SCAN_SCAN_H
#define RECORDER_SCAN_SCAN_H

#include <stdbool.h>

/*
 * Other threads never run again, and may keep any lock, so the caller must then end the process at
 * once.
 */
void scan_process(bool may_have_threads);

/* Around a fork, so that a reader can tell where a block that the child loses came from. */
void scan_note_fork(void);
void scan_begin_child(void);

/* Says in the trace why there is no scan, in words that follow the process's name. */
void scan_excuse(const char *failure);

#endif
