/* SPDX-License-Identifier: MIT */
/* This file is compiled several times, with different flags. LINKS is the name of its table. */
#include <alloca.h>
#include <search.h>
#include <setjmp.h>

#include "chain.h"
#include "common/base/compiler.h"

#ifndef LINKS
#define LINKS loaded
#endif

/* Makes the compiler keep the memory, without touching what earlier frames left in it. */
#define KEEP(memory) __asm__ volatile("" : : "r"(memory) : "memory")

#define FIXED_LINK(name, size, mark) \
	static void name(const struct step *step) \
	{ \
		char locals[size]; \
\
		KEEP(locals); \
		RUN_NEXT(step); \
		KEEP(mark); \
	}

FIXED_LINK(twin_a, 40, 1)
FIXED_LINK(twin_b, 40, 2)
FIXED_LINK(several_pages, 9000, 3)
FIXED_LINK(huge, 300000, 4)

static void small(const struct step *step)
{
	RUN_NEXT(step);
}

/* Where the frame pointer's register is free, this leaves junk in it. */
static void saves_registers(const struct step *step)
{
	uintptr_t a = step->size, b = a + 8, c = a * 3, d = ~a, e = (uintptr_t) step, f = 0;

	__builtin_unwind_init();
	__asm__ volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d), "+r"(e), "+r"(f));
	RUN_NEXT(step);
	__asm__ volatile("" : : "r"(a), "r"(b), "r"(c), "r"(d), "r"(e), "r"(f));
}

static void with_alloca(const struct step *step)
{
	KEEP(alloca(step->size + 1));
	RUN_NEXT(step);
}

static void realigned(const struct step *step)
{
	char locals[64] __attribute__((aligned(128)));

	KEEP(locals);
	RUN_NEXT(step);
}

/* gcc describes this frame by DWARF expressions on x86. */
static void realigned_alloca(const struct step *step)
{
	char locals[64] __attribute__((aligned(64)));

	KEEP(locals);
	KEEP(alloca(step->size + 1));
	RUN_NEXT(step);
}

static int compare(const void *step, const void *unused)
{
	(void) unused;
	RUN_NEXT((const struct step *) step);
	return 0;
}

static void through_libc(const struct step *step)
{
	size_t count = 1;

	KEEP(lfind(step, step, &count, sizeof(*step), compare));
}

__attribute__((noreturn)) static NOINLINE void run_and_jump(const struct step *step, jmp_buf back)
{
	RUN_NEXT(step);
	longjmp(back, 1);
}

/* This function ends in a call, so that call's return address lies past the function's end. */
static NOINLINE void never_returns(const struct step *step, jmp_buf back)
{
	run_and_jump(step, back);
}

static void ends_in_call(const struct step *step)
{
	jmp_buf back;

	if (!setjmp(back))
		never_returns(step, back);
}

__attribute__((no_sanitize_address)) static void down_to(const struct step *step)
{
	uintptr_t here = (uintptr_t) __builtin_frame_address(0);

	KEEP(alloca(here > step->size ? here - step->size : 1));
	RUN_NEXT(step);
}

__attribute__((no_sanitize("address", "undefined"))) static void store_in_leaf(volatile char *place)
{
	*place = 1;
}

EXPORT const struct links LINKS = {
	.of_kind = {
		[LINK_TWIN_A] = twin_a,
		[LINK_TWIN_B] = twin_b,
		[LINK_SMALL] = small,
		[LINK_SAVES_REGISTERS] = saves_registers,
		[LINK_ALLOCA] = with_alloca,
		[LINK_REALIGNED] = realigned,
		[LINK_REALIGNED_ALLOCA] = realigned_alloca,
		[LINK_THROUGH_LIBC] = through_libc,
		[LINK_ENDS_IN_CALL] = ends_in_call,
		[LINK_SEVERAL_PAGES] = several_pages,
		[LINK_DOWN_TO] = down_to,
		[LINK_HUGE] = huge,
	},
	.store_in_leaf = store_in_leaf,
};
