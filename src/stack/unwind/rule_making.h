/* SPDX-License-Identifier: MIT */
/* What rule_cfi.c and rule_arm.c share. A build has one of them, which defines rule_compute. */
#ifndef STACK_UNWIND_RULE_MAKING_H
#define STACK_UNWIND_RULE_MAKING_H

#include "stack/unwind/rule.h"

static inline rule_t plain(enum rule_kind kind)
{
	return (rule_t) kind << RULE_KIND_SHIFT;
}

bool is_fiber_return(uintptr_t pc);

/* Copies instructions of a module, or of generated code if that is NULL. */
bool read_code(const struct loaded_module *module, uintptr_t address, uint8_t *ret, size_t size);

#endif
