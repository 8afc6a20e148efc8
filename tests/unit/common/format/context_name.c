/* SPDX-License-Identifier: MIT */
#include "common/format/context_name.h"

#include "../../unit.h"
#include "common/base/compiler.h"

static const struct context_options defaults = { CONTEXT_FORM_MODULES, CONTEXT_UNWINDER_AUTO, 77 };

static const struct {
	const char *name;
	struct context_options options;
} valid[] = {
	{ "user", { CONTEXT_FORM_USER, CONTEXT_UNWINDER_AUTO, 77 } },
	{ "user_1", { CONTEXT_FORM_USER, CONTEXT_UNWINDER_AUTO, 1 } },
	{ "user_fp_8", { CONTEXT_FORM_USER, CONTEXT_UNWINDER_FP, 8 } },
	{ "id_libunwind", { CONTEXT_FORM_ID, CONTEXT_UNWINDER_LIBUNWIND, 77 } },
	{ "names_1024", { CONTEXT_FORM_NAMES, CONTEXT_UNWINDER_AUTO, 1024 } },
	{ "modules_fp", { CONTEXT_FORM_MODULES, CONTEXT_UNWINDER_FP, 77 } },
};

static const char *const invalid[] = {
	"",	    "use",	  "users",	     "User",	 "user_",     "user16",
	"user_0",   "user_1025",  "user_4294967297", "user_fp_", "user_8_fp", "user_fpx",
	"user__fp", "user_fp_fp", "user_auto",	     "user_id",	 "user_0x10",
};

static void check_options(const struct context_options *found,
			  const struct context_options *expected)
{
	ck_assert_int_eq(found->form, expected->form);
	ck_assert_int_eq(found->unwinder, expected->unwinder);
	ck_assert_uint_eq(found->depth, expected->depth);
}

START_TEST(a_name_overrides_what_it_states)
{
	struct context_options options = defaults;

	ck_assert(context_name_parse(valid[_i].name, &options));
	check_options(&options, &valid[_i].options);
}

START_TEST(a_bad_name_changes_nothing)
{
	for (size_t i = 0; i < ARRAY_SIZE(invalid); i++) {
		struct context_options options = defaults;

		ck_assert_msg(!context_name_parse(invalid[i], &options), "%s", invalid[i]);
		check_options(&options, &defaults);
	}
}

START_TEST(settings_are_whole_words_and_numbers)
{
	enum context_unwinder unwinder = CONTEXT_UNWINDER_FP;
	unsigned depth = 0;

	ck_assert(context_unwinder_parse("auto", &unwinder) && unwinder == CONTEXT_UNWINDER_AUTO);
	ck_assert(!context_unwinder_parse("fp ", &unwinder));
	ck_assert(!context_unwinder_parse("", &unwinder));
	ck_assert(context_depth_parse("64", &depth) && depth == 64);
	ck_assert(!context_depth_parse("-1", &depth) && !context_depth_parse("8k", &depth));
	ck_assert(unwinder == CONTEXT_UNWINDER_AUTO && depth == 64);
}

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, a_name_overrides_what_it_states, 0, ARRAY_SIZE(valid));
	tcase_add_test(tests, a_bad_name_changes_nothing);
	tcase_add_test(tests, settings_are_whole_words_and_numbers);
}
