/* SPDX-License-Identifier: MIT */
/* Constants for the file descriptor events of record --fds. See doc/trace-format.md. */
#ifndef PROTOCOL_EVENTS_DESCRIPTOR_EVENTS_H
#define PROTOCOL_EVENTS_DESCRIPTOR_EVENTS_H

#define DESCRIPTOR_PROVIDER "lttng_ust_callstack_fd"

/* The state field of a "found" event: how /proc/PID/fd differs from what the hooks saw. */
enum descriptor_state {
	DESCRIPTOR_INHERITED = 1,
	DESCRIPTOR_OPENED_UNSEEN,
	DESCRIPTOR_CLOSED_UNSEEN,
};

#endif
