/* SPDX-License-Identifier: MIT */
#include "tool/base/util/size.h"

#include "../../../unit.h"
#include "common/base/compiler.h"

static const struct {
	const char *text;
	uint64_t bytes;
} sizes[] = {
	{ "1", 1 },	     { "4096", 4096 },	  { "64k", 65536 }, { "64KB", 65536 },
	{ "8MiB", 8 << 20 }, { "1.5G", 3 << 29 }, { "10B", 10 },    { "2T", 2ULL << 40 },
};

static const char *const not_sizes[] = { "",	 "0",	"K",   "-1", " 1",  "1 K",   "1e3",
					 "0x10", "inf", "1KK", "4X", "1iB", "1.2.3", "99999999T" };

START_TEST(parses_sizes)
{
	uint64_t bytes = 0, again = 0;

	ck_assert(size_parse(sizes[_i].text, &bytes));
	ck_assert_uint_eq(bytes, sizes[_i].bytes);
	ck_assert(size_parse(size_for_typing(bytes).text, &again));
	ck_assert_uint_eq(again, bytes);
}
END_TEST

START_TEST(refuses_the_rest)
{
	uint64_t bytes;

	ck_assert_msg(!size_parse(not_sizes[_i], &bytes), "took '%s'", not_sizes[_i]);
}
END_TEST

START_TEST(writes_for_reading)
{
	struct size_text small = size_for_reading(1023), large = size_for_reading(3 << 19);

	ck_assert_str_eq(small.text, "1023 B");
	ck_assert_str_eq(large.text, "1.5 MiB");
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, parses_sizes, 0, ARRAY_SIZE(sizes));
	tcase_add_loop_test(tests, refuses_the_rest, 0, ARRAY_SIZE(not_sizes));
	tcase_add_test(tests, writes_for_reading);
}
