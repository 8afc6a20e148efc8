/*
 * Brings a process whose lttng-ust has threads of its own into a recording. One of them waits for a
 * daemon that is not there. It is woken, and finds ours in its place. The process's other sessions
 * go on, and when our daemon ends, the thread goes back to waiting.
 */
#ifndef INPROC_UST_INVITATION_H
#define INPROC_UST_INVITATION_H

#include <stdbool.h>

/* wait_page is lttng-ust's mapping of the file on which that thread waits, or NULL. */
void invitation_extend(const char *state_path, void *wait_page);
void invitation_withdraw(void);

/* Whether there is one, and its record is alive. */
bool invitation_stands(void);

#endif
