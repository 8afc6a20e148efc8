/* SPDX-License-Identifier: MIT */
#include "stack/arch/arch.h"

#if NATIVE_WALKER && defined(__arm__)
/*
 * A naked function, unlike top-level assembly, is compiled in the instruction set (ARM or Thumb)
 * that the compiler's flags select.
 */
__attribute__((naked)) void arch_save_registers(__attribute__((unused)) uintptr_t registers[4])
{
	__asm__("mov ip, sp\n"
		"stm r0, {r7, r11, ip, lr}\n"
		"bx lr\n");
}
#endif
