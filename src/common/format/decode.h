/* SPDX-License-Identifier: MIT */
/*
 * Splits a recorded stack, in any of the text forms, into the words that stack_text.h describes.
 * The decoder allocates nothing.
 */
#ifndef COMMON_FORMAT_DECODE_H
#define COMMON_FORMAT_DECODE_H

#include <stddef.h>
#include <stdint.h>

/* Each comment gives an example of the word, and the members of struct stack_word that are set. */
enum stack_word_kind {
	STACK_WORD_IS_END, /* nothing is left */
	/*
	 * "#71": id. Only valid as the first word. If frames follow, they define the id. If not,
	 * the value refers to an earlier definition.
	 */
	STACK_WORD_IS_ID,
	STACK_WORD_IS_ADDRESS, /* "0x4011d6": address */
	STACK_WORD_IS_SIGNAL,  /* "<signal>": the next address is not a return address */
	/* "libc.so.6+0x3f2a1": the module's name, still escaped, and the address in its file. */
	STACK_WORD_IS_OFFSET,
	STACK_WORD_IS_FUNCTION, /* "main": name, still escaped */
	/* "@71:1:3": id, from and count. Stands for 3 frames of stack 71, starting at frame 1. */
	STACK_WORD_IS_BORROW,
	/* "..." and "?", which are only valid as the last word. */
	STACK_WORD_IS_CUT,
	STACK_WORD_IS_UNSURE,
	/* "error: MESSAGE", which is the whole value: name is the provider's message. */
	STACK_WORD_IS_ERROR,
	STACK_WORD_IS_MALFORMED, /* decoding stops here */
};

struct stack_word {
	uint64_t id;
	uint64_t address;
	unsigned from;
	unsigned count;
	const char *name; /* points into the decoded text, and is not terminated */
	size_t name_length;
};

struct stack_decoder {
	const char *start;
	const char *next;
	const char *end;
};

void stack_decoder_init(struct stack_decoder *decoder, const char *text, size_t length);
enum stack_word_kind stack_decoder_next(struct stack_decoder *decoder, struct stack_word *ret);

#endif
