/* SPDX-License-Identifier: MIT */
/*
 * A rule says how to get from a frame to its caller's, at one code address. It is a row of the
 * unwind table (see cfi/cfi.h) reduced to 64 bits. Computing a rule is slow, so rules are cached by
 * address, in a cache that all threads share.
 */
#ifndef STACK_UNWIND_RULE_H
#define STACK_UNWIND_RULE_H

#include "common/system/word_cache.h"
#include "stack/arch/arch.h"
#include "stack/modules/loaded_module.h"

enum rule_kind {
	RULE_FROM_SP,	 /* CFA = sp + offset */
	RULE_FROM_FP,	 /* CFA = fp + offset */
	RULE_REALIGNED,	 /* CFA = *(fp + offset), and the caller's fp is at *fp */
	RULE_COMPLEX,	 /* does not fit in 64 bits: read the CFI row each time */
	RULE_SIGNAL,	 /* the kernel's signal trampoline */
	RULE_OUTERMOST,	 /* the frame has no caller */
	RULE_NO_CFI,	 /* there is no reliable unwind information, so the caller is a guess */
	RULE_NOT_RETURN, /* no call could have left this address on the stack */
};

/*
 * The fields of a rule, from the low bits up:
 *
 *   32 bits  the offset in the formula for the CFA
 *    4 bits  the enum rule_kind
 *    2 bits  the module's enum tracing_role
 *   18 bits  the distance in words from the saved return address up to the CFA
 *    8 bits  the signed distance in words from the saved return address to the saved fp, or 0 if
 *            the function does not change fp
 *
 * 32-bit ARM divides the 18 bits into:
 *
 *    7 bits  the distance in words from the saved return address up to the CFA
 *    4 bits  the register on which the CFA is based
 *    7 bits  the distance in words from the saved second fp up to the CFA, or 0 if the function
 *            does not change that register
 *
 * On 32-bit ARM, a rule of any kind can have these fields. RULE_NO_CFI has them if the frame's
 * layout could be guessed.
 */
typedef uint64_t rule_t;

enum {
	RULE_KIND_SHIFT = 32,
	RULE_ROLE_SHIFT = 36,
	RULE_RETURN_SHIFT = 38,
	RULE_FP_SHIFT = 56,
	RULE_BASE_SHIFT = 45,
	RULE_SECOND_FP_SHIFT = 49,
	RULE_RETURN_END = ARCH_HAS_SECOND_FP ? RULE_BASE_SHIFT : RULE_FP_SHIFT,
	RULE_MAX_RETURN_WORDS = (1 << (RULE_RETURN_END - RULE_RETURN_SHIFT)) - 1,
	WORD = sizeof(uintptr_t),
};

static inline int32_t rule_offset(rule_t rule)
{
	return (int32_t) rule;
}

static inline enum rule_kind rule_kind(rule_t rule)
{
	return rule >> RULE_KIND_SHIFT & 15;
}

static inline enum tracing_role rule_role(rule_t rule)
{
	return rule >> RULE_ROLE_SHIFT & 3;
}

/* In bytes. 0 only for an interrupted function whose return address is still in its register. */
static inline uintptr_t rule_return_to_cfa(rule_t rule)
{
	return (rule >> RULE_RETURN_SHIFT & RULE_MAX_RETURN_WORDS) * WORD;
}

static inline intptr_t rule_return_to_fp(rule_t rule)
{
	return ((int64_t) rule >> RULE_FP_SHIFT) * WORD;
}

#if ARCH_HAS_SECOND_FP
/* Returns the register on which the CFA is based, or 0 if the rule cannot find the caller. */
static inline unsigned rule_base(rule_t rule)
{
	return rule >> RULE_BASE_SHIFT & 15;
}

static inline uintptr_t rule_second_fp_to_cfa(rule_t rule)
{
	return (rule >> RULE_SECOND_FP_SHIFT & RULE_MAX_RETURN_WORDS) * WORD;
}
#endif

/*
 * The cache key is the address and a salt. For a permanent module the salt is rule_salt. For an
 * unloadable module, it is rule_salt XOR the module's identity.
 */
extern HIDDEN struct word_cache rule_cache;
extern HIDDEN uint64_t rule_salt;

void rules_init(void);

/* Changes rule_salt, which invalidates every cached rule and every cached stack. */
void rules_forget(void);

/*
 * Computes a rule, without the cache. If interruption is 0, pc is a return address. Otherwise pc is
 * "exact": it is the address of an instruction that a signal interrupted, and interruption is the
 * result of arch_interruption. module holds pc, or is NULL for generated code.
 */
rule_t rule_compute(const struct loaded_module *module, uintptr_t pc, uint32_t interruption);

rule_t rule_from_row(const struct cfi_row *row, bool is_exact);

/* The inverse of rule_from_row, for RULE_FROM_SP, RULE_FROM_FP and RULE_REALIGNED. */
void rule_to_row(rule_t rule, struct cfi_row *ret);

#endif
