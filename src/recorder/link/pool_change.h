/* SPDX-License-Identifier: MIT */
/* Takes a pool away from a running process, or gives it another, while its threads go on writing.
 */
#ifndef RECORDER_LINK_POOL_CHANGE_H
#define RECORDER_LINK_POOL_CHANGE_H

#include "recorder/link/recording_link.h"

/* For a recording that a running process joins. */
bool pool_change_join(const char *path, const char *libraries);

/* Other threads may still be using the pool, so other memory takes its place. */
void pool_change_drop(void);

/* Call it while the process may still take that user's id, so that the server will let it in. */
void pool_change_announce(uid_t user);

/*
 * For a process that has become another user, and must not keep the last one's pool. If it cannot
 * have the new user's, record is told, and nothing more is recorded.
 */
void pool_change_follow_user(bool may_ask_server, bool is_single_threaded);

#endif
