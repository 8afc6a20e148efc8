/* SPDX-License-Identifier: MIT */
/*
 * The CFI reader. The input is an .eh_frame_hdr with its .eh_frame after it. The same bytes also
 * serve as bare instructions and as an expression, which gets the fuzzer to those sooner.
 */
#include "fuzz.h"
#include "stack/arch/arch.h"
#include "stack/unwind/rule.h"

enum {
	TABLE_START = 12,
	MAX_LOOKUPS = 6
};

static void read_row(const struct cfi_function *function, uintptr_t pc, uint8_t other_register)
{
	struct cfi_row row;

	if (cfi_find_row(function, pc, ARCH_FP, &row)) {
		assert(row.saved[CFI_RETURN_ADDRESS].place != CFI_UNCHANGED);
		rule_from_row(&row, false);
		rule_from_row(&row, true);
	}
	cfi_find_row(function, pc, other_register, &row);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct cursor all = cursor_over(data, size);
	const struct cfi_span span = { (uintptr_t) all.next, (uintptr_t) all.end };
	const uint8_t last = size ? data[size - 1] : 0;
	struct cursor table = all;
	struct cfi_function function = { .instructions = all,
					 .code_alignment = 1,
					 .data_alignment = -WORD,
					 .return_column = ARCH_PC };

	read_row(&function, last, last);
	cfi_reduce_expression(all, last);
	cursor_take(&table, TABLE_START);
	for (int i = 0; i < MAX_LOOKUPS; i++) {
		uintptr_t pc = span.start + (int32_t) cursor_u32(&table) + last % 64;

		cursor_u32(&table);
		if (!cfi_find_function(cfi_find_entry(all, pc), span, pc, &function))
			continue;
		assert(pc - function.start < function.size);
		read_row(&function, pc, last);
		read_row(&function, function.start + function.size - 1, last);
	}
	return 0;
}
