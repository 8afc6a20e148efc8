/* SPDX-License-Identifier: MIT */
/*
 * The user and group that our helper processes run as. Root keeps its rights only for ptrace and
 * for starting the command, and does the rest under spare IDs that belong to no account. LTTng 2.13
 * needs that too: for root, both its daemon and liblttng-ctl ignore LTTNG_HOME.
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

/*
 * Prints an error and returns false if we are root but lack a capability needed to use those IDs.
 */
bool identity_require_capabilities(void);

/* Switches permanently and, unless to root, drops all capabilities. Sets errno on failure. */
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
 * Returns a path by which one of our programs or libraries can be run or loaded after
 * identity_become, even if it lies in root's home. file must have been opened before. The caller
 * frees the path.
 */
char *identity_reachable_path(const char *path, int file);

/*
 * Calls work in a child process with that identity, so that a bug in a parser cannot harm us.
 * Returns what work wrote, with a NUL added, for the caller to free. Returns NULL if the child
 * failed or timed out. A timeout of -1 means none.
 */
char *identity_run(struct identity identity, void (*work)(FILE *out, const void *data),
		   const void *data, int most_milliseconds, size_t *ret_size);

#endif
