/* SPDX-License-Identifier: MIT */
/* The general step (see step.h) on architectures whose rules come from .eh_frame. */
#include <stddef.h>
#include <sys/param.h>

#include "stack/arch/arch.h"
#include "stack/unwind/step.h"

/*
 * On a stack with unknown bounds, a frame pointer that is further than this above sp is taken to be
 * garbage.
 */
enum {
	LARGEST_GUESSED_FRAME = 256 << 10
};

static NOINLINE bool read_row(uintptr_t instruction, unsigned tracked_register, struct cfi_row *ret)
{
	struct loaded_module module;
	struct cfi_function function;

	return module_find(instruction, &module) &&
	       module_find_function(&module, instruction, &function) &&
	       cfi_find_row(&function, instruction, tracked_register, ret);
}

/*
 * Returns the address that holds the value of a register other than sp and fp, or 0. Only the
 * loader's lazy binding and some assembly code need such a register. So instead of tracking all
 * registers in every walk, this unwinds the frames since walker->origin again, for this one.
 */
static NOINLINE uintptr_t retrace_register(struct walk *walk, struct walker *walker, unsigned reg)
{
	struct frame_state frame = walker->origin;
	uintptr_t slot =
		walker->origin_context ? arch_context_slot(walker->origin_context, reg) : 0;

	if (!ARCH_RETURN_ADDRESS_ON_TOP || walk->first_guess != WALK_NEVER)
		return 0;
	for (bool is_exact = walker->origin_context; frame.sp < walker->frame.sp;
	     is_exact = false) {
		struct cfi_row row;
		uintptr_t cfa;

		if (!read_row(frame.raw_pc - !is_exact, reg, &row) || !row.cfa.is_known ||
		    row.cfa.is_loaded)
			return 0;
		if (row.cfa.reg != ARCH_SP && row.cfa.reg != ARCH_FP)
			return 0;
		cfa = (row.cfa.reg == ARCH_SP ? frame.sp : stack_word(frame.fp_slot)) +
		      row.cfa.offset;
		if (row.saved[CFI_TRACKED].place != CFI_UNCHANGED)
			slot = row.saved[CFI_TRACKED].place == CFI_AT_CFA
				       ? cfa + row.saved[CFI_TRACKED].offset
				       : 0;
		if (cfa <= frame.sp || !read_row(frame.raw_pc - !is_exact, ARCH_FP, &row))
			return 0;
		if (row.saved[CFI_TRACKED].place == CFI_AT_CFA)
			frame.fp_slot = cfa + row.saved[CFI_TRACKED].offset;
		if (!walker_can_read(walker, walk, cfa - WORD) ||
		    (row.saved[CFI_TRACKED].place == CFI_AT_CFA &&
		     !walker_can_read(walker, walk, frame.fp_slot)))
			return 0;
		frame.raw_pc = stack_word(cfa - WORD);
		frame.sp = cfa;
	}
	if (frame.sp != walker->frame.sp || !slot)
		return 0;
	if (walker->origin_context && slot == arch_context_slot(walker->origin_context, reg))
		return slot;
	return walker_can_read(walker, walk, slot) ? slot : 0;
}

/* A readable slot that holds the frame's value of a register, or 0. */
static uintptr_t find_register(struct walk *walk, struct walker *walker, unsigned reg)
{
	if (reg == ARCH_FP)
		return walker->frame.fp_slot;
	if (reg == ARCH_PC)
		return 0;
	if (walker->context)
		return arch_context_slot(walker->context, reg);
	return retrace_register(walk, walker, reg);
}

/* Returns the register's value plus offset, or 0 if the value is unknown. */
static uintptr_t address_from(struct walk *walk, struct walker *walker, unsigned reg,
			      int32_t offset)
{
	uintptr_t slot;

	if (reg == ARCH_SP)
		return walker->frame.sp + offset;
	slot = find_register(walk, walker, reg);
	return slot && slot != (uintptr_t) &lost_fp ? read_logged(walk, slot) + offset : 0;
}

static uintptr_t find_cfa(struct walk *walk, struct walker *walker, const struct cfi_value *cfa)
{
	uintptr_t address = cfa->is_known ? address_from(walk, walker, cfa->reg, cfa->offset) : 0;

	if (!address || !cfa->is_loaded)
		return address;
	return walker_can_read(walker, walk, address) ? read_logged(walk, address) + cfa->addend
						      : 0;
}

/* A readable slot that holds the caller's value of a register, or 0. */
static uintptr_t find_saved(struct walk *walk, struct walker *walker,
			    const struct cfi_location *location, uintptr_t cfa)
{
	uintptr_t slot = cfa + location->offset;

	if (location->place == CFI_IN_REGISTER)
		return walker->context ? find_register(walk, walker, location->reg) : 0;
	if (location->place == CFI_AT_REGISTER) {
		slot = address_from(walk, walker, location->reg, location->offset);
		/*
		 * In the epilogue of a realigned frame, gcc's CFI still says "fp is saved at *fp"
		 * after fp has been restored.
		 */
		if (location->reg == ARCH_FP && (slot < walker->frame.sp || slot >= cfa))
			return walker->context && location->offset == 0 ? walker->frame.fp_slot : 0;
	} else if (location->place != CFI_AT_CFA) {
		return 0;
	}
	return walker_can_read(walker, walk, slot) ? slot : 0;
}

static bool follow_row(struct walk *walk, struct walker *walker, const struct cfi_row *row)
{
	const struct cfi_location *fp = &row->saved[CFI_TRACKED];
	uintptr_t cfa = find_cfa(walk, walker, &row->cfa), pc_slot, fp_slot;
	/*
	 * Code that switches to another stack to call a function can have CFI that leads back to
	 * the thread's own stack.
	 */
	bool comes_home = !walker->is_on_own_stack && cfa && own_stack_reaches(cfa);

	if (cfa % WORD || row->saved[CFI_STACK_POINTER].place != CFI_UNCHANGED)
		return false;
	/* Only an interrupted function can have a frame of no size. */
	if (!comes_home &&
	    (cfa < walker->frame.sp || (cfa == walker->frame.sp && !walker->context)))
		return false;
	fp_slot = fp->place == CFI_UNCHANGED ? walker->frame.fp_slot
					     : find_saved(walk, walker, fp, cfa);
	pc_slot = find_saved(walk, walker, &row->saved[CFI_RETURN_ADDRESS], cfa);
	if (!pc_slot)
		return false;
	if (comes_home)
		mark_barrier(walk, walker);
	move_to(walker, pc_slot, cfa, fp_slot);
	if (comes_home)
		walker_switch_stack(walker);
	return true;
}

static NOINLINE bool follow_rule(struct walk *walk, struct walker *walker, rule_t rule)
{
	struct cfi_row row;

	if (rule_kind(rule) != RULE_COMPLEX) {
		rule_to_row(rule, &row);
		return follow_row(walk, walker, &row);
	}
	walk->is_unrepeatable = true;
	if (!read_row(arch_strip(walker->frame.raw_pc) - !walker->context, ARCH_FP, &row))
		return false;
	if (row.saved[CFI_RETURN_ADDRESS].may_be_replaced && walk->barrier_sp)
		mark_guess(walk);
	return follow_row(walk, walker, &row);
}

/*
 * Whether the function's rule shows that fp points to a frame record (the saved fp and the return
 * address) in the function's own frame.
 */
static bool has_frame_record(const struct walker *walker, rule_t rule, uintptr_t fp)
{
	/* On x86, a function that has a frame pointer also bases its CFA on it. */
	if (ARCH_RETURN_ADDRESS_ON_TOP || rule_kind(rule) != RULE_FROM_SP)
		return rule_kind(rule) == RULE_FROM_FP;
	/*
	 * That x29 is saved next to x30 is not enough. It is also true in a prologue before x29 is
	 * set, and in code without frame pointers. So check where fp points too.
	 */
	return rule_return_to_fp(rule) == -WORD &&
	       (walker->sp_is_loose ||
		fp + WORD + rule_return_to_cfa(rule) == walker->frame.sp + rule_offset(rule));
}

/*
 * Steps by the frame pointer, assuming that it points to the caller's saved fp, with the return
 * address in the next word.
 */
static bool follow_frame_pointer(struct walk *walk, struct walker *walker, rule_t rule)
{
	uintptr_t fp = stack_word(walker->frame.fp_slot), cfa = fp + 2 * WORD;
	bool has_rule = rule_kind(rule) <= RULE_FROM_FP;
	bool has_record = has_frame_record(walker, rule, fp);

	walk->is_unrepeatable = true;
	if (!has_record) {
		mark_barrier(walk, walker);
		walk->first_unproven = MIN(walk->first_unproven, walk->count);
	}
	if (!walker->by_frame_pointer || (has_rule && !has_record))
		mark_guess(walk);
	if (has_rule && !has_record && rule_return_to_fp(rule) && !walker->context)
		return false; /* The function has saved fp in order to use it for something else. */
	if (fp < walker->frame.sp ||
	    (!walker->is_on_own_stack &&
	     (fp - walker->frame.sp > LARGEST_GUESSED_FRAME || own_stack_holds(fp))))
		return false;
	if (!walker_can_read(walker, walk, fp) || !walker_can_read(walker, walk, fp + WORD))
		return false;
	if (!ARCH_RETURN_ADDRESS_ON_TOP) {
		/*
		 * The frame record can be anywhere in its frame, so the CFA is known only if the
		 * function has a rule.
		 */
		cfa = has_record ? fp + WORD + rule_return_to_cfa(rule) : cfa;
		walker->sp_is_loose = !has_record;
	}
	move_to(walker, fp + WORD, cfa, fp);
	return true;
}

bool find_caller(struct walk *walk, struct walker *walker, rule_t rule)
{
	if (rule_kind(rule) == RULE_SIGNAL)
		return cross_signal_frame(walk, walker, arch_signal_context(walker->frame.sp));
	if (rule_kind(rule) == RULE_NO_CFI || walker->by_frame_pointer || walker->sp_is_loose)
		return follow_frame_pointer(walk, walker, rule);
	return follow_rule(walk, walker, rule);
}
