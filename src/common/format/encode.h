/* SPDX-License-Identifier: MIT */
/*
 * Writes a stack as text, in the words that stack_text.h describes. Each function writes a space
 * before every word, and returns the end of its text. It may also overwrite the ENCODE_OVERRUN
 * bytes after that end, so buffers need that much spare room.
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

/*
 * Switches encode_addresses to a SIMD implementation. Returns false, and changes nothing, if there
 * is none for this processor.
 */
bool encode_use_vectors(void);

extern char *(*encode_addresses)(char *out, const uintptr_t *addresses, size_t count);
char *encode_id(char *out, uint64_t id);
char *encode_borrow(char *out, uint64_t id, unsigned from, unsigned count);
char *encode_end(char *out, enum stack_end end);

/* Writes only the digits: no space, no "0x", and nothing past their end. */
char *encode_hex_digits(char *out, uint64_t number);

#endif
