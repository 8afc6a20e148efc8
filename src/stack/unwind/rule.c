/* SPDX-License-Identifier: MIT */
#include "stack/unwind/rule.h"

#include "stack/arch/arch.h"
#include "stack/unwind/readable.h"
#include "stack/unwind/rule_making.h"

struct word_cache rule_cache;
uint64_t rule_salt = HASH_KEY_3;

void rules_forget(void)
{
	__atomic_fetch_add(&rule_salt, HASH_KEY_0, __ATOMIC_SEQ_CST);
}

#if NATIVE_WALKER

/*
 * The return address that makecontext gives every fiber. It is the first instruction of a function,
 * so no call precedes it, and no CFI covers the byte before it.
 */
static uintptr_t fiber_return;

void rules_init(void)
{
	static uintptr_t stack[16] __attribute__((aligned(16)));
	static ucontext_t fiber = { .uc_stack = { .ss_sp = stack, .ss_size = sizeof(stack) } };

	makecontext(&fiber, rules_forget, 0);
	fiber_return = arch_fiber_return(&fiber);
}

bool is_fiber_return(uintptr_t pc)
{
	return pc == fiber_return && pc;
}

bool read_code(const struct loaded_module *module, uintptr_t address, uint8_t *ret, size_t size)
{
	struct cfi_span code;

	if (!module)
		return copy_if_readable(ret, address, size);
	code = module_segment(module, address, PF_R | PF_X);
	if (!code.end || size > code.end - address)
		return false;
	for (size_t i = 0; i < size; i++)
		ret[i] = ((const volatile uint8_t *) address)[i];
	return true;
}

#else

void rules_init(void)
{
}

#endif
