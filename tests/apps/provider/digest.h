/* The digest by which the oracle and the trace reader compare stacks: FNV-1a of the text. */
#ifndef TESTS_DIGEST_H
#define TESTS_DIGEST_H

#include <stddef.h>
#include <stdint.h>

#define DIGEST_START UINT64_C(0xcbf29ce484222325)
enum {
	DIGEST_DIGITS = 16
};

static inline uint64_t digest_add(uint64_t digest, const char *text, size_t length)
{
	for (size_t i = 0; i < length; i++)
		digest = (digest ^ (unsigned char) text[i]) * UINT64_C(0x100000001b3);
	return digest;
}

#endif
