/* SPDX-License-Identifier: MIT */
/* The events of record --fds. doc/trace-format.md describes them. */
#ifndef PROTOCOL_EVENTS_DESCRIPTOR_EVENTS_H
#define PROTOCOL_EVENTS_DESCRIPTOR_EVENTS_H

#define DESCRIPTOR_PROVIDER "lttng_ust_callstack_fd"

/* What the kernel's list says of a descriptor that the hooks had not seen so. */
enum descriptor_state {
	DESCRIPTOR_INHERITED = 1,
	DESCRIPTOR_OPENED_UNSEEN,
	DESCRIPTOR_CLOSED_UNSEEN,
};

#endif
