/* SPDX-License-Identifier: MIT */
#include "recorder/scan/registers.h"

#include <signal.h>

#include "common/base/compiler.h"

#if NATIVE_WALKER && defined(__x86_64__)

#include <cpuid.h>

enum {
	CPUID_OF_XSAVE = 0xd,
	/* Parts of an XSAVE area, by their bits in its header. */
	UPPER_YMM = 2,
	MASKS = 5,
	UPPER_ZMM = 6,
	HIGH_ZMM = 7,
	HIGH_GENERAL = 19,
};

void registers_visit(const ucontext_t *context, range_visitor *visit)
{
	static const uint8_t parts[] = { UPPER_YMM, MASKS, UPPER_ZMM, HIGH_ZMM, HIGH_GENERAL };
	const greg_t *general = context->uc_mcontext.gregs;
	const struct _xstate *area = (const struct _xstate *) context->uc_mcontext.fpregs;
	const struct _fpx_sw_bytes *of_kernel;

	visit((uintptr_t) general, (uintptr_t) &general[REG_RIP + 1]);
	if (!area)
		return;
	visit((uintptr_t) area->fpstate._st, (uintptr_t) (&area->fpstate._xmm + 1));
	of_kernel = (const struct _fpx_sw_bytes *) &area->xstate_hdr - 1;
	if (of_kernel->magic1 != FP_XSTATE_MAGIC1)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		unsigned size, offset, flags, unused;

		if (area->xstate_hdr.xstate_bv >> parts[i] & 1) {
			/* The offsets differ between processors. */
			__cpuid_count(CPUID_OF_XSAVE, parts[i], size, offset, flags, unused);
			visit((uintptr_t) area + offset, (uintptr_t) area + offset + size);
		}
	}
}

#elif NATIVE_WALKER && defined(__aarch64__)

enum {
	/* The size of a record's header: its magic, its size, and a word of flags or lengths. */
	RECORD_HEAD = 16
};

/* SVE's vectors are followed by predicates, which hold no address, and then by padding. */
static size_t size_without_padding(const struct _aarch64_ctx *record)
{
	const struct sve_context *sve = (const struct sve_context *) record;

	if (record->magic != SVE_MAGIC || record->size <= sizeof(*sve))
		return record->size;
	return SVE_SIG_PREGS_OFFSET((size_t) sve_vq_from_vl(sve->vl));
}

void registers_visit(const ucontext_t *context, range_visitor *visit)
{
	const mcontext_t *machine = &context->uc_mcontext;
	const struct _aarch64_ctx *record = (const struct _aarch64_ctx *) machine->__reserved;

	visit((uintptr_t) machine->regs, (uintptr_t) (&machine->pc + 1));
	while (record->magic) {
		uintptr_t next = (uintptr_t) record + record->size;

		if (record->magic == EXTRA_MAGIC)
			next = ((const struct extra_context *) record)->datap;
		else
			visit((uintptr_t) record + RECORD_HEAD,
			      (uintptr_t) record + size_without_padding(record));
		record = (const struct _aarch64_ctx *) next;
	}
}

#else

void registers_visit(const ucontext_t *context, range_visitor *visit)
{
	(void) context, (void) visit;
}

#endif
