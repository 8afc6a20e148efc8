/* SPDX-License-Identifier: MIT */
#include "common/base/cursor.h"

#include <string.h>

#include "../../unit.h"
#include "common/base/compiler.h"

START_TEST(reads_numbers_at_any_alignment)
{
	const uint16_t two = 0x1234;
	const uint32_t four = 0x89abcdef;
	const uint64_t eight = UINT64_C(0xfedcba9876543210);
	uint8_t bytes[15] = { 7 };
	struct cursor cursor = cursor_over(bytes, sizeof(bytes));

	memcpy(bytes + 1, &two, 2);
	memcpy(bytes + 3, &four, 4);
	memcpy(bytes + 7, &eight, 8);
	ck_assert_uint_eq(cursor_u8(&cursor), 7);
	ck_assert_uint_eq(cursor_u16(&cursor), two);
	ck_assert_uint_eq(cursor_u32(&cursor), four);
	ck_assert_uint_eq(cursor_u64(&cursor), eight);
	ck_assert(!cursor.failed && !cursor_left(&cursor));
}

START_TEST(a_failure_lasts)
{
	struct cursor cursor = cursor_over("abc", 3);

	ck_assert_uint_eq(cursor_u32(&cursor), 0);
	ck_assert_uint_eq(cursor_u8(&cursor), 0);
	ck_assert(cursor.failed && cursor_take(&cursor, 0).failed);
}

START_TEST(a_part_ends_where_it_was_cut)
{
	struct cursor whole = cursor_over("abcd", 4), part = cursor_take(&whole, 1);

	ck_assert_uint_eq(cursor_u8(&part), 'a');
	ck_assert_uint_eq(cursor_u8(&part), 0);
	ck_assert(part.failed && !whole.failed);
	ck_assert_uint_eq(cursor_u8(&whole), 'b');
	ck_assert(cursor_take(&whole, UINT64_MAX).failed && whole.failed);
}

static const struct {
	const char *bytes;
	uint64_t as_unsigned;
	int64_t as_signed;
} numbers[] = {
	{ "\x3f", 63, 63 },
	{ "\x40", 64, -64 },
	{ "\x7f", 127, -1 },
	{ "\x80\x01", 128, 128 },
	{ "\xff\x7e", 16255, -129 },
	{ "\x80\x80\x80\x80\x10", UINT64_C(1) << 32, INT64_C(1) << 32 },
	{ "\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01", UINT64_MAX, -1 },
	{ "\x80\x80\x80\x80\x80\x80\x80\x80\x80\x7f", UINT64_C(1) << 63, INT64_MIN },
};

START_TEST(reads_leb128)
{
	size_t size = strlen(numbers[_i].bytes);
	struct cursor one = cursor_over(numbers[_i].bytes, size), other = one;
	struct cursor cut = cursor_over(numbers[_i].bytes, size - 1);

	ck_assert_uint_eq(cursor_uleb(&one), numbers[_i].as_unsigned);
	ck_assert_int_eq(cursor_sleb(&other), numbers[_i].as_signed);
	ck_assert(!one.failed && !cursor_left(&one));
	cursor_uleb(&cut);
	ck_assert(cut.failed);
}

START_TEST(refuses_leb128_beyond_64_bits)
{
	struct cursor cursor = cursor_over("\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x01", 11);

	ck_assert_uint_eq(cursor_uleb(&cursor), 0);
	ck_assert(cursor.failed);
}

void unit_add_tests(TCase *tests)
{
	tcase_add_test(tests, reads_numbers_at_any_alignment);
	tcase_add_test(tests, a_failure_lasts);
	tcase_add_test(tests, a_part_ends_where_it_was_cut);
	tcase_add_loop_test(tests, reads_leb128, 0, ARRAY_SIZE(numbers));
	tcase_add_test(tests, refuses_leb128_beyond_64_bits);
}
