/* SPDX-License-Identifier: MIT */
#include "stack/arch/arch.h"

#if NATIVE_WALKER && defined(__aarch64__)
__asm__(".pushsection .text\n"
	".balign 4\n"
	".globl arch_save_registers\n"
	".hidden arch_save_registers\n"
	".type arch_save_registers, %function\n"
	"arch_save_registers:\n"
	".cfi_startproc\n"
	"	hint #34\n" /* bti c, since with -fno-plt the call may be an indirect one */
	"	stp x29, x30, [x0]\n"
	"	mov x1, sp\n"
	"	str x1, [x0, #16]\n"
	"	ret\n"
	".cfi_endproc\n"
	".size arch_save_registers, . - arch_save_registers\n"
	".popsection\n");
#endif
