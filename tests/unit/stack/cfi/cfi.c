/* SPDX-License-Identifier: MIT */
/* The CFI that compilers seldom emit, and CFI that is broken. */
#include "stack/cfi/cfi.h"

#include <stdlib.h>

#include "../../unit.h"
#include "common/base/compiler.h"
#include "stack/arch/arch.h"

#define BYTES(text) text, sizeof(text) - 1
/* The CFA is r1 + 8, the return address is r2, and r3 is at CFA - 16. */
#define INITIAL "\x0c\x01\x08\x83\x02"

enum {
	TRACKED = 3,
	START = 0x1000,
	BROKEN = -1
};

static const struct {
	const char *code;
	size_t size;
	uintptr_t offset_of_pc;
	int cfa_offset;
	struct cfi_location tracked;
} programs[] = {
	{ BYTES("\x44\x0e\x20"), 3, 8, { -16, 0, CFI_AT_CFA, false } },
	{ BYTES("\x44\x0e\x20"), 4, 32, { -16, 0, CFI_AT_CFA, false } },
	{ BYTES("\x04\x01\x01\x01\x01\x0e\x20"), 0x1010100, 8, { -16, 0, CFI_AT_CFA, false } },
	{ BYTES("\x04\x01\x01\x01\x01\x0e\x20"), 0x1010101, 32, { -16, 0, CFI_AT_CFA, false } },
	{ BYTES("\x12\x01\x7c\x11\x03\x7f"), 0, 32, { 8, 0, CFI_AT_CFA, false } },
	{ BYTES("\x13\x7a\x2f\x03\x03"), 0, 48, { 24, 0, CFI_AT_CFA, false } },
	{ BYTES("\x07\x03"), 0, 8, { 0, 0, CFI_UNDEFINED, false } },
	{ BYTES("\x07\x03\x06\x03"), 0, 8, { -16, 0, CFI_AT_CFA, false } },
	{ BYTES("\x08\x03\x2e\x10\x2d"), 0, 8, { 0, 0, CFI_UNCHANGED, false } },
	{ BYTES("\x09\x03\x05"), 0, 8, { 0, 5, CFI_IN_REGISTER, false } },
	{ BYTES("\x10\x03\x02\x76\x78"), 0, 8, { -8, 6, CFI_AT_REGISTER, false } },
	{ BYTES("\x14\x03\x01"), 0, 8, { 0, 0, CFI_UNSUPPORTED, false } },
	{ BYTES("\x16\x03\x01\x30"), 0, 8, { 0, 0, CFI_UNSUPPORTED, false } },
	{ BYTES("\x0a\x0e\x20\x0a\x0e\x40\x07\x03\x0b"), 0, 32, { -16, 0, CFI_AT_CFA, false } },
	/* Back from an expression by naming a register, as OpenSSL's assembly does. */
	{ BYTES("\x0f\x03\x71\x10\x06\x0d\x01"), 0, 8, { -16, 0, CFI_AT_CFA, false } },
	{ BYTES("\x0b"), 0, BROKEN, { 0 } },
	{ BYTES("\x0a\x0a\x0a\x0a\x0a\x0a\x0a\x0a\x0a"), 0, BROKEN, { 0 } },
	{ BYTES("\x0e\x80\x80\x80\x80\x10"), 0, BROKEN, { 0 } },
	{ BYTES("\x0e\x80"), 0, BROKEN, { 0 } },
	{ BYTES("\x0f\x7f\x30"), 0, BROKEN, { 0 } },
	{ BYTES("\x1f\x01"), 0, BROKEN, { 0 } },
};

START_TEST(instructions_give_their_row)
{
	const struct cfi_function function = {
		.start = START,
		.initial_instructions = cursor_over(BYTES(INITIAL)),
		.instructions = cursor_over(programs[_i].code, programs[_i].size),
		.code_alignment = 1,
		.data_alignment = -8,
		.return_column = 2,
	};
	struct cfi_row row;
	bool is_found = cfi_find_row(&function, START + programs[_i].offset_of_pc, TRACKED, &row);

	ck_assert_int_eq(is_found, programs[_i].cfa_offset != BROKEN);
	if (!is_found)
		return;
	ck_assert(row.cfa.is_known && !row.cfa.is_loaded && row.cfa.reg == 1);
	ck_assert_int_eq(row.cfa.offset, programs[_i].cfa_offset);
	ck_assert_int_eq(row.saved[CFI_TRACKED].place, programs[_i].tracked.place);
	ck_assert_int_eq(row.saved[CFI_TRACKED].offset, programs[_i].tracked.offset);
	ck_assert_int_eq(row.saved[CFI_TRACKED].reg, programs[_i].tracked.reg);
}

/* What linkers write for x86-64's PLT: rsp + 8, and 8 more from the 11th byte of each entry. */
#define PLT "\x77\x08\x80\x00\x3f\x1a\x3b\x2a\x33\x24\x22"

static const struct {
	const char *code;
	size_t size;
	uintptr_t pc;
	struct cfi_value value;
} expressions[] = {
	{ BYTES("\x76\x78\x06"), 0, { -8, 0, 6, true, true } },
	{ BYTES("\x77\x28\x06\x23\x08"), 0, { 40, 8, 7, true, true } },
	{ BYTES("\x77\x00\x08\xc8\x22\x09\xff\x1c"), 0, { 201, 0, 7, false, true } },
#if NATIVE_WALKER && defined(__x86_64__)
	{ BYTES(PLT), 0x102a, { 8, 0, 7, false, true } },
	{ BYTES(PLT), 0x102b, { 16, 0, 7, false, true } },
#endif
	{ BYTES(""), 0, { 0 } },
	{ BYTES("\x35"), 0, { 0 } },
	{ BYTES("\x06"), 0, { 0 } },
	{ BYTES("\x77\x00\x22"), 0, { 0 } },
	{ BYTES("\x77\x00\x06\x06"), 0, { 0 } },
	{ BYTES("\x77\x00\x76\x00\x22"), 0, { 0 } },
	{ BYTES("\x77\x00\x3f\x1a"), 0, { 0 } },
	{ BYTES("\x77\x00\x31\x08\x40\x24\x22"), 0, { 0 } },
	{ BYTES("\x77\x80\x80\x80\x80\x10"), 0, { 0 } },
};

START_TEST(expressions_are_reduced_or_refused)
{
	const struct cfi_value *expected = &expressions[_i].value;
	struct cfi_value value = cfi_reduce_expression(
		cursor_over(expressions[_i].code, expressions[_i].size), expressions[_i].pc);

	ck_assert_int_eq(value.is_known, expected->is_known);
	if (!value.is_known)
		return;
	ck_assert(value.reg == expected->reg && value.is_loaded == expected->is_loaded);
	ck_assert_int_eq(value.offset, expected->offset);
	ck_assert_int_eq(value.addend, expected->addend);
}

/* A header without a search table, a CIE, and two functions with a gap between them. */
static const struct {
	uint8_t version, encodings[3];
	int32_t to_section;
	uint32_t cie_length, cie_id;
	char cie[12];
	struct {
		uint32_t length, back_to_cie, start, size;
		char instructions[4];
	} functions[2];
} tables = {
	1,
	{ 0x1b, 0xff, 0xff },
	4,
	16,
	0,
	"\x01zR\0\x01\x78\x02\x01\x03\x0c\x01\x08",
	{ { 16, 24, START, 16, "" }, { 16, 44, START + 32, 16, "" } },
};

/*
 * Searches a copy of the tables in a heap block of exactly this size, so that a sanitizer detects
 * any read past the end.
 */
static uintptr_t find_start(size_t size, uintptr_t pc)
{
	char *copy = memcpy(malloc(size), &tables, size);
	struct cfi_span section = { (uintptr_t) copy, (uintptr_t) copy + size };
	struct cfi_function function;
	bool is_found = cfi_find_function(cfi_find_entry(cursor_over(copy, size), pc), section, pc,
					  &function);

	free(copy);
	return is_found ? function.start : 0;
}

START_TEST(a_section_with_no_search_table_is_scanned)
{
	ck_assert_uint_eq(find_start(sizeof(tables), START - 1), 0);
	ck_assert_uint_eq(find_start(sizeof(tables), START + 15), START);
	ck_assert_uint_eq(find_start(sizeof(tables), START + 16), 0);
	ck_assert_uint_eq(find_start(sizeof(tables), START + 32), START + 32);
}

START_TEST(a_cut_entry_is_not_found)
{
	for (size_t size = 1; size < sizeof(tables); size++)
		ck_assert_uint_eq(find_start(size, START + 32), 0);
}

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, instructions_give_their_row, 0, ARRAY_SIZE(programs));
	tcase_add_loop_test(tests, expressions_are_reduced_or_refused, 0, ARRAY_SIZE(expressions));
	tcase_add_test(tests, a_section_with_no_search_table_is_scanned);
	tcase_add_test(tests, a_cut_entry_is_not_found);
}
