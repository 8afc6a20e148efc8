/* SPDX-License-Identifier: MIT */
/* Names and times, as people read and type them. */
#include <stdlib.h>

#include "../../unit.h"
#include "common/base/compiler.h"
#include "tool/model/module.h"
#include "tool/model/moment.h"
#include "tool/model/short_name.h"

static const char *const names[][2] = {
	{ "std::map<int, std::pair<a, b> >::at", "std::map<>::at" },
	{ "std::operator<< <std::char_traits<char> >", "std::operator<< <>" },
	{ "box<int>::operator->", "box<>::operator->" },
	{ "box<int>::operator>=", "box<>::operator>=" },
	{ "call<fn() -> u8>::run", "call<>::run" },
	{ "<Vec<T> as Drop>::drop", "<Vec<> as Drop>::drop" },
	{ "unbalanced<name", "unbalanced<name" },
};

START_TEST(template_arguments_are_dropped_and_operators_kept)
{
	char *shortened = name_without_templates(names[_i][0], "<>");

	ck_assert_str_eq(shortened, names[_i][1]);
	free(shortened);
}
END_TEST

START_TEST(durations_are_exact_or_refused)
{
	static const char *const refused[] = { "",    ".",  "ms",  "-1",	  "1.2.3",
					       "1 s", "1y", "1e3", "99999999999s" };
	int64_t value;

	ck_assert(duration_parse("1714572187.123456789", NANOSECONDS_PER_SECOND, &value));
	ck_assert_int_eq(value, 1714572187123456789);
	ck_assert(duration_parse(".5ms", 1, &value));
	ck_assert_int_eq(value, 500000);
	ck_assert(duration_parse("1.5h", 1, &value));
	ck_assert_int_eq(value, 5400 * (int64_t) NANOSECONDS_PER_SECOND);
	for (size_t i = 0; i < ARRAY_SIZE(refused); i++)
		ck_assert_msg(!duration_parse(refused[i], 1, &value), "'%s' was taken", refused[i]);
}
END_TEST

START_TEST(only_the_systems_libraries_have_a_role)
{
	ck_assert_int_eq(module_role_of("ld-linux-aarch64.so.1"), MODULE_OF_LOADER);
	ck_assert_int_eq(module_role_of("libc-2.31.so"), MODULE_OF_RUNTIME);
	ck_assert_int_eq(module_role_of("libstdc++.so.6.0.30"), MODULE_OF_RUNTIME);
	ck_assert_int_eq(module_role_of("liblttng-ust.so.1"), MODULE_OF_TRACER);
	ck_assert_int_eq(module_role_of("liblttng-ust-fork.so.1"), MODULE_OF_RUNTIME);
	ck_assert_int_eq(module_role_of("libcurl.so.4"), MODULE_OF_PROGRAM);
	ck_assert_int_eq(module_role_of("libc-client.so.2007e"), MODULE_OF_PROGRAM);
	ck_assert_int_eq(module_role_of("ld.bfd"), MODULE_OF_PROGRAM);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, template_arguments_are_dropped_and_operators_kept, 0,
			    ARRAY_SIZE(names));
	tcase_add_test(tests, durations_are_exact_or_refused);
	tcase_add_test(tests, only_the_systems_libraries_have_a_role);
}
