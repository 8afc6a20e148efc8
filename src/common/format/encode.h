/* SPDX-License-Identifier: MIT */
/*
 * Writes the words of a stack. Each function writes a space before every word, returns where its
 * text ends, and may scribble on the ENCODE_OVERRUN bytes after that.
 */
#ifndef COMMON_FORMAT_ENCODE_H
#define COMMON_FORMAT_ENCODE_H

#include <stdbool.h>
#include <stddef.h>

#include "common/format/stack_text.h"

enum {
	ENCODE_OVERRUN = 64,
	ENCODE_LONGEST_ADDRESS = sizeof(" 0xffffffffffffffff") - 1,
	ENCODE_LONGEST_ID = sizeof(" #18446744073709551615") - 1,
	ENCODE_LONGEST_BORROW = ENCODE_LONGEST_ID + sizeof(":1024:1024") - 1,
	ENCODE_LONGEST_END = sizeof(" " STACK_WORD_CUT) - 1,
};

/* Returns false, and changes nothing, if we have no vector code for this processor. */
bool encode_use_vectors(void);

extern char *(*encode_addresses)(char *out, const uintptr_t *addresses, size_t count);
char *encode_id(char *out, uint64_t id);
char *encode_borrow(char *out, uint64_t id, unsigned from, unsigned count);
char *encode_end(char *out, enum stack_end end);

/* Bare digits, with no space and no overrun. */
char *encode_hex_digits(char *out, uint64_t number);

#endif
