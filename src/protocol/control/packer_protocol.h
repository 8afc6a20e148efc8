/* SPDX-License-Identifier: MIT */
/*
 * How record talks to the packer, over a SOCK_SEQPACKET socket that is the packer's standard input.
 * It answers each order but PACKER_ADD_POOL with a packer_progress, and sends one that is no answer
 * each second in which it is kept from that. When record shuts the socket down, or dies, the packer
 * sweeps for the last time, writes all that it holds, ends the recording (is_over), sends a last
 * packer_progress and exits.
 */
#ifndef PROTOCOL_CONTROL_PACKER_PROTOCOL_H
#define PROTOCOL_CONTROL_PACKER_PROTOCOL_H

#include <stdint.h>

#define PACKER_PROGRAM "lttng-callstack-packer"

/* It has room for the longest record, which defines the deepest stack. */
#define SMALLEST_LARGEST_EVENT (12 << 10)

enum packer_command {
	/* The first, with the first pool's descriptor. It is answered once lttng-ust has enabled
	 * our events, and the sweeps begin. */
	PACKER_START,
	/* Writes all that has been recorded, and then nothing until PACKER_RESUME. */
	PACKER_PAUSE,
	/* With begins_part, what follows can be read without what came before. */
	PACKER_RESUME,
	/* For a trace that goes to a relay, and so can have no marks. */
	PACKER_TELL_GAP,
	PACKER_TELL_PROGRESS,
	/* From the pool server, with the descriptor of another user's pool. */
	PACKER_ADD_POOL,
};

struct packer_order {
	uint32_t command;
	/* For PACKER_START. */
	uint8_t has_parts;	/* it must remember what a new part says again */
	uint32_t largest_event; /* in bytes; at least SMALLEST_LARGEST_EVENT */
	uint64_t ring_bytes; /* for snapshots: the last so many bytes must hold a part's start; or 0
			      */
	/* For PACKER_RESUME. */
	uint8_t begins_part;
	/* For PACKER_TELL_GAP. */
	uint8_t is_whole_process;
	char cause[1024], cure[1024];
};

struct packer_progress {
	uint64_t bytes;		 /* given to LTTng */
	uint64_t program_events; /* calls, and the events that can have a stack */
	uint64_t is_answer;
};

#endif
