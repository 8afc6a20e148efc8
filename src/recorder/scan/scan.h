/* SPDX-License-Identifier: MIT */
/*
 * The scan of record --reachability. As a process exits, it stops the other threads (parking.h),
 * finds the roots (roots.h) and follows pointers from them (marking.h). It then emits the blocks
 * that were not reached.
 */
#ifndef RECORDER_SCAN_SCAN_H
#define RECORDER_SCAN_SCAN_H

#include <stdbool.h>

/*
 * The other threads never run again, and may hold any lock. So if there are any, the caller must
 * end the process directly afterwards.
 */
void scan_process(bool may_have_threads);

/*
 * Call these before a fork and in the child. They give the fork an id, so that a reader can find
 * the parent's allocation of a block that the child loses.
 */
void scan_note_fork(void);
void scan_begin_child(void);

/*
 * Emits the reason why there is no scan. The text follows the process's name in a sentence, as in
 * "could not open /proc".
 */
void scan_excuse(const char *failure);

#endif
