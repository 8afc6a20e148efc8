/* SPDX-License-Identifier: MIT */
/*
 * Whom our helpers run as. Root keeps its rights for ptrace and for starting the command, and does
 * the rest under ids that belong to nobody else. LTTng 2.13 needs that too: for root it fixes the
 * run directory, in the daemon and in liblttng-ctl alike.
 */
#ifndef TOOL_BASE_SYSTEM_IDENTITY_H
#define TOOL_BASE_SYSTEM_IDENTITY_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

#include "tool/base/util/vector.h"

struct identity {
	uid_t user;
	gid_t group;
};

typedef VECTOR(struct identity) identity_list;

struct identity identity_own(void);

/*
 * The identity of LTTng's daemons and the packer, and that of the child that parses a running
 * process. For root these are two different spare IDs. For any other user, both are our own.
 */
struct identity identity_of_daemons(void);
struct identity identity_of_reader(void);

/* Prints an error and returns false if we are root but lack a capability needed to use those IDs.
 */
bool identity_require_capabilities(void);

/* For good. Unless it is root, no capability stays, and none can be gained. Sets errno. */
bool identity_become(struct identity identity);

/*
 * Acts as another user until identity_restore. On failure it prints an error and returns false, and
 * the caller must skip the work, since we still have root's rights.
 */
__attribute__((warn_unused_result)) bool identity_borrow(struct identity identity);
void identity_restore(void);

/* Opens a regular file for reading, with that user's rights. Returns -1 on failure. */
int identity_open_file(struct identity identity, const char *path, int flags);

/*
 * For a program or a library of ours that was opened before identity_become: a path by which it can
 * still be run or loaded, though it lies in root's home. The caller frees it.
 */
char *identity_reachable_path(const char *path, int file);

/*
 * Does the work in a child process with that identity, so that neither a crash nor a fault in a
 * parser can harm us. Returns what it has written, with a terminator, or NULL if it failed or took
 * longer than that. The caller frees it.
 */
char *identity_run(struct identity identity, void (*work)(FILE *out, const void *data),
		   const void *data, int most_milliseconds, size_t *ret_size);

#endif
