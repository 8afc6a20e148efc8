/* SPDX-License-Identifier: MIT */
#include "stack/arch/arch.h"

#if NATIVE_WALKER && defined(__arm__)
/* Naked, so that it is in the instruction set that the compiler was asked for. */
__attribute__((naked)) void arch_save_registers(__attribute__((unused)) uintptr_t registers[4])
{
	__asm__("mov ip, sp\n"
		"stm r0, {r7, r11, ip, lr}\n"
		"bx lr\n");
}
#endif
