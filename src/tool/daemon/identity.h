/*
 * Whom a private daemon runs as. For root, LTTng 2.13 fixes the run directory, in the daemon and
 * in liblttng-ctl alike. So root's private daemon, and our calls to it, go under a user id that
 * belongs to nobody else. The program itself stays root.
 */
#ifndef TOOL_DAEMON_IDENTITY_H
#define TOOL_DAEMON_IDENTITY_H

#include <stdbool.h>
#include <sys/types.h>

/* Our own, unless we are root. */
uid_t identity_of_private_daemon(void);

/* For good, but keeping root's right to write anywhere. Sets errno on failure. */
bool identity_become(uid_t user);

/* Until identity_restore. Does nothing if we are that user. */
void identity_borrow(uid_t user);
void identity_restore(void);

/* Makes ours what that user has written under the folder. */
void identity_take_back(uid_t user, const char *folder);

#endif
