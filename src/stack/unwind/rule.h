/* SPDX-License-Identifier: MIT */
/* How to get from a frame to its caller, in one word, worked out once for each code address. */
#ifndef STACK_UNWIND_RULE_H
#define STACK_UNWIND_RULE_H

#include "common/system/word_cache.h"
#include "stack/arch/arch.h"
#include "stack/modules/loaded_module.h"

enum rule_kind {
	RULE_FROM_SP,	/* CFA = sp + offset */
	RULE_FROM_FP,	/* CFA = fp + offset */
	RULE_REALIGNED, /* CFA = *(fp + offset), and the caller's fp is at *fp */
	RULE_COMPLEX,	/* does not fit in a word: read the CFI row each time */
	RULE_SIGNAL,	/* the kernel's signal trampoline */
	RULE_OUTERMOST,
	RULE_NO_CFI,
	RULE_NOT_RETURN, /* no call could have left this address on the stack */
};

/*
 * From the low bits up: the offset (32), the kind (4), the module's role (2), the words from the
 * return address's slot up to the CFA (18), and the words from that slot to the saved fp (8,
 * signed, 0 if the function leaves fp alone).
 *
 * 32-bit ARM splits those 18 bits: the same words (7), the register that the CFA counts from (4),
 * and the words from the saved second fp up to the CFA (7, 0 if the function leaves it alone).
 * There a rule of any kind can have these fields, and RULE_NO_CFI has them if there is a guess.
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
/* 0 if the rule has no way to the caller. */
static inline unsigned rule_base(rule_t rule)
{
	return rule >> RULE_BASE_SHIFT & 15;
}

static inline uintptr_t rule_second_fp_to_cfa(rule_t rule)
{
	return (rule >> RULE_SECOND_FP_SHIFT & RULE_MAX_RETURN_WORDS) * WORD;
}
#endif

/* Rules are cached under their address and a salt, which is this one for permanent modules. */
extern HIDDEN struct word_cache rule_cache;
extern HIDDEN uint64_t rule_salt;

void rules_init(void);

/* Forgets every rule, and with them every remembered walk. */
void rules_forget(void);

/*
 * The slow path. pc is a return address, or else exact: an interrupted instruction, which comes
 * with its arch_interruption. module holds it, or is NULL for generated code.
 */
rule_t rule_compute(const struct loaded_module *module, uintptr_t pc, uint32_t interruption);

rule_t rule_from_row(const struct cfi_row *row, bool is_exact);

/* The reverse, for the first three kinds. */
void rule_to_row(rule_t rule, struct cfi_row *ret);

#endif
