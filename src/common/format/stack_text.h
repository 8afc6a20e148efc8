/* SPDX-License-Identifier: MIT */
/* The words of a recorded stack, which doc/trace-format.md describes. */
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
	STACK_CUT,    /* by a limit */
	STACK_UNSURE, /* could not be followed, or rests on a guess */
};

#endif
