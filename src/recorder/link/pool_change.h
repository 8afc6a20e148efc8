/* SPDX-License-Identifier: MIT */
/*
 * Replaces or removes the pool of a running process, while its threads may still be writing to it.
 * This is needed when record --pid attaches or detaches, and when the process becomes another user.
 */
#ifndef RECORDER_LINK_POOL_CHANGE_H
#define RECORDER_LINK_POOL_CHANGE_H

#include "recorder/link/recording_link.h"

/*
 * Maps the pool of the recording that a running process joins. path is the pool server's socket,
 * and libraries is the LD_PRELOAD value for the programs that the process goes on to run.
 */
bool pool_change_join(const char *path, const char *libraries);

/*
 * Leaves the pool. Other threads may still hold pointers into it, so it is replaced with private
 * memory at the same address.
 */
void pool_change_drop(void);

/*
 * Requests the pool of a user that the process is about to become. Call it while the process still
 * has the right to take that user's id, so that the server will admit the process afterwards.
 */
void pool_change_announce(uid_t user);

/*
 * Moves a process that has become another user to that user's pool, because it must not keep access
 * to the old one. If it cannot get the new pool, it reports that and stops recording.
 */
void pool_change_follow_user(bool may_ask_server, bool is_single_threaded);

#endif
