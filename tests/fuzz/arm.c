/* SPDX-License-Identifier: MIT */
/*
 * The reader of 32-bit ARM's tables, and the machine that runs its code. The input is a few entries
 * of .ARM.exidx, and all of it is also .ARM.extab and code.
 */
#include "fuzz.h"
#include "stack/arm/frame.h"

enum {
	INDEX_SIZE = 24
};

static void check(enum arm_evidence evidence, const struct arm_frame *frame)
{
	if (evidence == ARM_NO_EVIDENCE)
		return;
	/* A rule has no room for more. */
	assert(frame->cfa_register < ARM_PC && frame->cfa_offset % ARM_WORD == 0);
	assert(frame->depths[ARM_SAVED_RETURN_ADDRESS] < ARM_DEPTH_LOST);
	assert(frame->depths[ARM_SAVED_THUMB_FP] <= ARM_DEPTH_LOST);
	assert(frame->depths[ARM_SAVED_FP] <= ARM_DEPTH_LOST);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct cursor rest = cursor_over(data, size);
	const struct cfi_span all = { (uintptr_t) rest.next, (uintptr_t) rest.end };
	const struct arm_module module = { all, cursor_take(&rest, INDEX_SIZE), all };
	const uint32_t status = cursor_u32(&rest);
	const uintptr_t address = all.start + cursor_u16(&rest) % (size + 1);
	struct arm_frame frame;
	enum arm_evidence evidence = arm_frame_at_call(&module, address, &frame);

	check(evidence, &frame);
	/* A caller's other registers are not known. */
	assert(!evidence || frame.cfa_register == ARM_SP || frame.cfa_register == ARM_THUMB_FP ||
	       frame.cfa_register == ARM_FP);
	assert(!evidence || frame.depths[ARM_SAVED_RETURN_ADDRESS]);
	check(arm_frame_at_instruction(&module, address, status, &frame), &frame);
	arm_is_call_of(all, all.start + (address & 1), address);
	return 0;
}
