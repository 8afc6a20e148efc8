/* SPDX-License-Identifier: MIT */
/*
 * libbabeltrace2 trusts the lengths in an event, so a corrupt one can make it crash, or allocate
 * until memory runs out. This turns both into a message that names the file.
 */
#ifndef TOOL_READ_CTF_CRASH_GUARD_H
#define TOOL_READ_CTF_CRASH_GUARD_H

/* Calls of these two may be nested. */
void crash_guard_begin(void);
void crash_guard_end(void);

/*
 * Names the file that the library is about to decode events from. Pass NULL when it has finished.
 */
void crash_guard_watch(const char *file);

#endif
