/* SPDX-License-Identifier: MIT */
/*
 * libbabeltrace2 trusts the lengths in an event, so a corrupt one can make it crash, or allocate
 * until memory runs out. This turns both into a message that names the file.
 */
#ifndef TOOL_READ_CTF_CRASH_GUARD_H
#define TOOL_READ_CTF_CRASH_GUARD_H

/* They nest. */
void crash_guard_begin(void);
void crash_guard_end(void);

/* The file of which the library is about to decode a few events, or NULL when it has. */
void crash_guard_watch(const char *file);

#endif
