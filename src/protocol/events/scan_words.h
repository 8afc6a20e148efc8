/* SPDX-License-Identifier: MIT */
/*
 * The format of the event lttng_ust_callstack_scan:lost, which lists the blocks that the scan of
 * record --reachability could not reach. Each word is an address, with its kind in the low bits.
 */
#ifndef PROTOCOL_EVENTS_SCAN_WORDS_H
#define PROTOCOL_EVENTS_SCAN_WORDS_H

/* A SCAN_BLOCK word names a lost block. The words that follow it describe that block. */
enum scan_word {
	SCAN_BLOCK = 0, /* a block that no certain pointer leads to */
	SCAN_HELD = 1,	/* another lost block, to which the block points */
	/* The other kinds say that a value in memory may or may not be a pointer to the block. */
	/* The value has extra high bits set. The word holds the block's own address. */
	SCAN_TAGGED = 2,
	/*
	 * The value may instead be the end pointer of a vector in the preceding block. The word
	 * holds the address of that preceding block.
	 */
	SCAN_VECTOR_END = 4,
	/*
	 * The value points to the block's end, as the result of new T[0] does. The word holds the
	 * block's own address.
	 */
	SCAN_EMPTY_ARRAY = 6,
	SCAN_KIND_MASK = 7,
};

#endif
