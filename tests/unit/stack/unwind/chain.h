/* SPDX-License-Identifier: MIT */
/*
 * Builds call chains from a list of steps. Each step's function, a "link", creates one kind of
 * frame and then calls the next step.
 */
#ifndef TESTS_CHAIN_H
#define TESTS_CHAIN_H

#include <stddef.h>
#include <stdint.h>

struct step;
typedef void link_function(const struct step *step);

struct step {
	link_function *run;
	uintptr_t size; /* for the links that take one */
};

/* The empty statement keeps this from being a tail call. */
#define RUN_NEXT(step) \
	do { \
		(step)[1].run((step) + 1); \
		__asm__ volatile("" : : : "memory"); \
	} while (0)

enum link_kind {
	/* These two differ only in their addresses. */
	LINK_TWIN_A,
	LINK_TWIN_B,
	LINK_SMALL,
	LINK_SAVES_REGISTERS,
	LINK_ALLOCA, /* allocates size bytes, and does not initialise them */
	LINK_REALIGNED,
	LINK_REALIGNED_ALLOCA,
	LINK_THROUGH_LIBC,
	LINK_ENDS_IN_CALL,
	LINK_SEVERAL_PAGES,
	LINK_COMMON_KINDS,
	/* Moves the stack pointer down to the address in size, over whatever was left there. */
	LINK_DOWN_TO = LINK_COMMON_KINDS,
	LINK_HUGE, /* too large for the short forms of a frame's size */
	LINK_KINDS,
};

/* links.c, as built with each set of flags. */
struct links {
	link_function *of_kind[LINK_KINDS];
	void (*store_in_leaf)(volatile char *place);
};

extern const struct links with_fp, without_fp, without_cfi;

enum {
	CHAIN_LIBRARIES = 3
};

/* links.c is also built as libraries. The last differs from the first only in its build ID. */
const struct links *chain_load_library(int number, void **ret_handle);

/* Call on each thread that will run the three links below. */
void chain_prepare_signals(void);
link_function link_signal, link_signal_on_alternate_stack;
/* A fault in a leaf function, with frame pointers if size is odd. */
link_function link_fault_in_leaf;

struct step chain_random_link(uint64_t *seed, const struct links *links);
struct step chain_random_signal(uint64_t *seed);

#endif
