/* SPDX-License-Identifier: MIT */
/* Which imported function a call instruction calls, on x86-64 and aarch64. */
#ifndef TOOL_SYMBOL_IMPORTS_H
#define TOOL_SYMBOL_IMPORTS_H

#include <libelf.h>
#include <stdbool.h>

#include "tool/base/util/hash_map.h"
#include "tool/base/util/vector.h"

struct imports {
	Elf *elf; /* set this, and zero the rest */
	bool is_indexed;
	struct hash_map by_slot; /* index + 1 of the name, by the address of its GOT entry */
	VECTOR(const char *) names;
};

void imports_deinit(struct imports *imports);

/* NULL if what precedes the return address is no direct call of an import. */
const char *imports_called_before(struct imports *imports, uint64_t return_address);

#endif
