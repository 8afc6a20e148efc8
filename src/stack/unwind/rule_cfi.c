/* SPDX-License-Identifier: MIT */
/* Computes unwind rules from the CFI in .eh_frame. */
#include <sys/param.h>

#include "stack/arch/arch.h"
#include "stack/unwind/rule_making.h"

/* Where aarch64 keeps the return address until the function saves it. */
enum {
	LINK_REGISTER = 30
};

static bool is_realigned(const struct cfi_row *row)
{
	const struct cfi_location *fp = &row->saved[CFI_TRACKED];

	return row->cfa.reg == ARCH_FP && row->cfa.addend == 0 && fp->place == CFI_AT_REGISTER &&
	       fp->reg == ARCH_FP && fp->offset == 0;
}

rule_t rule_from_row(const struct cfi_row *row, bool is_exact)
{
	const struct cfi_location *return_address = &row->saved[CFI_RETURN_ADDRESS];
	const struct cfi_location *fp = &row->saved[CFI_TRACKED];
	bool is_in_link = !ARCH_RETURN_ADDRESS_ON_TOP && is_exact &&
			  return_address->place == CFI_IN_REGISTER &&
			  return_address->reg == LINK_REGISTER;
	int64_t return_offset = is_in_link ? 0 : return_address->offset;
	int64_t fp_offset = fp->place == CFI_AT_CFA ? fp->offset : return_offset;
	int64_t fp_words = (fp_offset - return_offset) / WORD;
	rule_t rule = (uint32_t) row->cfa.offset | (rule_t) (-return_offset / WORD)
							   << RULE_RETURN_SHIFT;

	if (return_address->place == CFI_UNDEFINED)
		return plain(RULE_OUTERMOST);
	if (!row->cfa.is_known || row->saved[CFI_STACK_POINTER].place != CFI_UNCHANGED ||
	    return_address->may_be_replaced)
		return plain(RULE_COMPLEX);
	if (!is_in_link && (return_address->place != CFI_AT_CFA || return_offset >= 0))
		return plain(RULE_COMPLEX);
	if (return_offset % WORD || -return_offset / WORD > RULE_MAX_RETURN_WORDS ||
	    (ARCH_RETURN_ADDRESS_ON_TOP && return_offset != -WORD))
		return plain(RULE_COMPLEX);
	if (row->cfa.is_loaded)
		return is_realigned(row) ? rule | plain(RULE_REALIGNED) : plain(RULE_COMPLEX);

	if (fp->place != CFI_UNCHANGED &&
	    (fp->place != CFI_AT_CFA || fp_offset >= 0 || fp_words == 0))
		return plain(RULE_COMPLEX);
	if (fp_offset % WORD || fp_words != (int8_t) fp_words || row->cfa.offset % WORD)
		return plain(RULE_COMPLEX);
	rule |= (rule_t) fp_words << RULE_FP_SHIFT;
	if (row->cfa.reg == ARCH_FP && fp_words)
		return rule | plain(RULE_FROM_FP);
	/*
	 * For this kind, the fast loop in walk.c assumes that the saved return address and the
	 * saved fp lie between sp and the CFA.
	 */
	if (row->cfa.reg == ARCH_SP &&
	    (is_exact || row->cfa.offset >= -MIN(return_offset, fp_offset)))
		return rule | plain(RULE_FROM_SP);
	return plain(RULE_COMPLEX);
}

void rule_to_row(rule_t rule, struct cfi_row *ret)
{
	int32_t return_offset = -(int32_t) rule_return_to_cfa(rule);
	int32_t fp_offset = return_offset + (int32_t) rule_return_to_fp(rule);

	*ret = (struct cfi_row){
		.cfa.offset = rule_offset(rule),
		.cfa.reg = rule_kind(rule) == RULE_FROM_SP ? ARCH_SP : ARCH_FP,
		.cfa.is_loaded = rule_kind(rule) == RULE_REALIGNED,
		.cfa.is_known = true,
		.saved[CFI_RETURN_ADDRESS] = { return_offset, LINK_REGISTER,
					       return_offset ? CFI_AT_CFA : CFI_IN_REGISTER,
					       false },
	};
	if (ret->cfa.is_loaded)
		ret->saved[CFI_TRACKED] =
			(struct cfi_location){ 0, ARCH_FP, CFI_AT_REGISTER, false };
	else if (fp_offset != return_offset)
		ret->saved[CFI_TRACKED] = (struct cfi_location){ fp_offset, 0, CFI_AT_CFA, false };
}

#if NATIVE_WALKER

static bool is_signal_return(const struct loaded_module *module, uintptr_t pc)
{
	uint8_t code[ARCH_SIGNAL_RETURN_SIZE];

	return read_code(module, pc, code, sizeof(code)) && arch_is_signal_return(code);
}

static bool follows_call(const struct loaded_module *module, uintptr_t pc)
{
	uint8_t code[ARCH_LONGEST_CALL] = { 0 };

	/* Code can begin with a short call, with nothing readable before it. */
	for (size_t skipped = 0; skipped < sizeof(code) - 1; skipped++) {
		size_t size = sizeof(code) - skipped;

		if (read_code(module, pc - size, code + skipped, size))
			return arch_follows_call(code);
	}
	return false;
}

/* Classifies pc by the instructions around it. RULE_COMPLEX means that the CFI must decide. */
static NOINLINE enum rule_kind classify_code(const struct loaded_module *module, uintptr_t pc,
					     bool is_exact)
{
	if (is_signal_return(module, pc) ||
	    (is_exact && is_signal_return(module, pc - ARCH_SIGNAL_RETURN_SPLIT)))
		return RULE_SIGNAL;
	if (is_exact)
		return RULE_COMPLEX;
	if (is_fiber_return(pc))
		return RULE_OUTERMOST;
	return follows_call(module, pc) ? RULE_COMPLEX : RULE_NOT_RETURN;
}

#else

static enum rule_kind classify_code(const struct loaded_module *module, uintptr_t pc, bool is_exact)
{
	struct cfi_function function;

	if (module && module_find_function(module, pc - !is_exact, &function) &&
	    function.is_signal_frame)
		return RULE_SIGNAL;
	return RULE_COMPLEX;
}

#endif

/* The loader's first instructions call the libraries' constructors, and may have no CFI. */
static bool is_loader_entry(const struct loaded_module *module, uintptr_t instruction)
{
	enum {
		ENTRY_CODE_SIZE = 96
	};

	return module->is_loader &&
	       instruction - (module->bias + ((const ElfW(Ehdr) *) module->start)->e_entry) <
		       ENTRY_CODE_SIZE;
}

rule_t rule_compute(const struct loaded_module *module, uintptr_t pc, uint32_t interruption)
{
	const bool is_exact = interruption;
	enum rule_kind kind = classify_code(module, pc, is_exact);
	rule_t role = module ? (rule_t) module_tracing_role(module) << RULE_ROLE_SHIFT : 0;
	/*
	 * Look up the call, not the instruction after it. If the call ends its function, the return
	 * address is in the next function.
	 */
	uintptr_t instruction = pc - !is_exact;
	struct cfi_function function;
	struct cfi_row row;

	if (kind != RULE_COMPLEX)
		return plain(kind);
	if (!module || !module_find_function(module, instruction, &function))
		return module && is_loader_entry(module, instruction) ? plain(RULE_OUTERMOST)
								      : role | plain(RULE_NO_CFI);
	if (function.is_signal_frame || !cfi_find_row(&function, instruction, ARCH_FP, &row))
		return role | plain(RULE_NO_CFI);
	return role | rule_from_row(&row, is_exact);
}
