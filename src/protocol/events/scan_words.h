/* SPDX-License-Identifier: MIT */
/* The words of lttng_ust_callstack_scan:lost. Each is an address, with its kind in the low bits. */
#ifndef PROTOCOL_EVENTS_SCAN_WORDS_H
#define PROTOCOL_EVENTS_SCAN_WORDS_H

/* All but the first are about the last SCAN_BLOCK before them. */
enum scan_word {
	SCAN_BLOCK = 0, /* no pointer is sure to lead to it */
	SCAN_HELD = 1,	/* another such block, to which it points */
	/* These say that a word which may be a pointer leads to it. */
	SCAN_TAGGED = 2,     /* the word has other high bits set. The address is the block's own. */
	SCAN_VECTOR_END = 4, /* or else it is the end of a vector, in the block with this address */
	SCAN_EMPTY_ARRAY =
		6, /* it points to its end, as one from new T[0] does. Likewise its own. */
	SCAN_KIND_MASK = 7,
};

#endif
