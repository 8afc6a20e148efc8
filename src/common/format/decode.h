/* SPDX-License-Identifier: MIT */
/* Splits a recorded stack, of any form, into its words. Allocates nothing. */
#ifndef COMMON_FORMAT_DECODE_H
#define COMMON_FORMAT_DECODE_H

#include <stddef.h>
#include <stdint.h>

enum stack_word_kind {
	STACK_WORD_IS_END,	/* nothing is left */
	STACK_WORD_IS_ID,	/* id; only first. Alone it refers, and before frames it defines. */
	STACK_WORD_IS_ADDRESS,	/* address */
	STACK_WORD_IS_SIGNAL,	/* the next address is exact, not a return address */
	STACK_WORD_IS_OFFSET,	/* name (a module's, still escaped) and address (in its file) */
	STACK_WORD_IS_FUNCTION, /* name, still escaped */
	STACK_WORD_IS_BORROW,	/* count frames of stack id, from its frame number from */
	STACK_WORD_IS_CUT,	/* only last */
	STACK_WORD_IS_UNSURE,	/* only last */
	STACK_WORD_IS_ERROR,	/* name is the provider's message, which is the whole value */
	STACK_WORD_IS_MALFORMED, /* nothing after it is read */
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
