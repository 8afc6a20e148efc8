/* SPDX-License-Identifier: MIT */
/*
 * A stack is recorded as a string of words separated by spaces, innermost frame first, for example
 * "0x4011d6 <signal> 0x401230 ...". This header has the special words and the limits that the
 * writer and the reader share. doc/trace-format.md describes the format.
 */
#ifndef COMMON_FORMAT_STACK_TEXT_H
#define COMMON_FORMAT_STACK_TEXT_H

#include <stdint.h>

#define STACK_WORD_SIGNAL "<signal>"
#define STACK_WORD_CUT "..."
#define STACK_WORD_UNSURE "?"
#define STACK_ERROR_PREFIX "error: "

/* Stands for the signal trampoline in an array of addresses. */
#define STACK_ADDRESS_SIGNAL UINTPTR_MAX

enum {
	STACK_SIGIL_ID = '#',
	STACK_SIGIL_BORROW = '@',
	STACK_DEFAULT_DEPTH = 128,
	STACK_MAX_DEPTH = 1024,
};

enum stack_end {
	STACK_COMPLETE,
	STACK_CUT,    /* a limit on the depth or on the text's length was reached */
	STACK_UNSURE, /* the walker could not go further, or had to guess a frame */
};

#endif
