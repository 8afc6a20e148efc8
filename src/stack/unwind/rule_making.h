/* SPDX-License-Identifier: MIT */
/*
 * Helpers for the two implementations of rule_compute, rule_cfi.c and rule_arm.c. A build includes
 * only one of them.
 */
#ifndef STACK_UNWIND_RULE_MAKING_H
#define STACK_UNWIND_RULE_MAKING_H

#include "stack/unwind/rule.h"

/* Returns a rule that has only a kind. */
static inline rule_t plain(enum rule_kind kind)
{
	return (rule_t) kind << RULE_KIND_SHIFT;
}

bool is_fiber_return(uintptr_t pc);

/*
 * Copies size bytes of code, or returns false if they cannot be read. module is NULL for generated
 * code.
 */
bool read_code(const struct loaded_module *module, uintptr_t address, uint8_t *ret, size_t size);

#endif
