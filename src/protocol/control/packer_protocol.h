/* SPDX-License-Identifier: MIT */
/*
 * The protocol between record and the packer. They exchange messages over a SOCK_SEQPACKET socket,
 * which is the packer's standard input.
 *
 * record sends a struct packer_order. The packer replies to every order except PACKER_ADD_POOL with
 * a struct packer_progress. While it is too busy to reply, it sends a packer_progress with
 * is_answer = 0 once a second.
 *
 * When record shuts the socket down or dies, the packer sweeps for the last time, writes all the
 * events that it holds, sets shared_state.is_over, sends a last packer_progress and exits.
 */
#ifndef PROTOCOL_CONTROL_PACKER_PROTOCOL_H
#define PROTOCOL_CONTROL_PACKER_PROTOCOL_H

#include <stdint.h>

#define PACKER_PROGRAM "lttng-callstack-packer"

/*
 * The lowest value of packer_order.largest_event. A packed event of this size has room for the
 * longest record, which is the definition of the deepest stack.
 */
#define SMALLEST_LARGEST_EVENT (12 << 10)

enum packer_command {
	/*
	 * The first order, which carries the file descriptor of the first pool. The packer replies
	 * once lttng-ust has enabled its events, and then begins to sweep.
	 */
	PACKER_START,
	/* Writes all that has been recorded so far, and then writes nothing until PACKER_RESUME. */
	PACKER_PAUSE,
	/*
	 * Ends the pause. With begins_part, the packer starts a new "part" of the trace, which can
	 * be read without the events before it.
	 */
	PACKER_RESUME,
	/* Emits a gap event. A trace that goes to a relay daemon cannot have status files. */
	PACKER_TELL_GAP,
	PACKER_TELL_PROGRESS,
	/* Sent by the pool server, with the file descriptor of another user's pool. */
	PACKER_ADD_POOL,
};

struct packer_order {
	uint32_t command;
	/* For PACKER_START. */
	/* The trace has parts, so the packer must remember what each new part has to repeat. */
	uint8_t has_parts;
	uint32_t largest_event; /* in bytes; at least SMALLEST_LARGEST_EVENT */
	/*
	 * For snapshots: the last ring_bytes bytes of output must always contain the start of a
	 * part. It is 0 without snapshots.
	 */
	uint64_t ring_bytes;
	/* For PACKER_RESUME. */
	uint8_t begins_part;
	/* For PACKER_TELL_GAP. */
	uint8_t is_whole_process;
	char cause[1024], cure[1024];

	/* For PACKER_START: the number of the socket to the page opener, or 0 without --resident.
	 */
	int32_t page_opener;
};

/*
 * The packer has no privileges, so it asks the page opener for the files in /proc that describe a
 * process's pages. It sends a struct page_request. The reply is an int32_t, which is 0 with a file
 * descriptor attached, or else an error number.
 */
struct page_request {
	int32_t pid;
	uint32_t wants_pagemap; /* otherwise smaps */
};

struct packer_progress {
	uint64_t bytes;		 /* handed to LTTng so far */
	uint64_t program_events; /* allocator calls, and other events that can have a stack */
	uint64_t is_answer;
};

#endif
