/* SPDX-License-Identifier: MIT */
/* The steps of a recording return their failures, and clean up after them. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "../../unit.h"
#include "tool/base/system/path.h"
#include "tool/record/plan/environment.h"
#include "tool/record/run/output_directory.h"

START_TEST(a_directory_that_is_in_use_or_holds_other_files_is_refused_and_kept)
{
	char path[] = "/tmp/lttng-callstack-unit-XXXXXX";
	struct output_directory first, second;

	ck_assert_ptr_nonnull(mkdtemp(path));
	ck_assert(output_claim(&first, path, false));
	ck_assert(!output_claim(&second, path, true));
	output_release(&second);
	/* A file that appears after the claim must survive too. */
	close(openat(first.descriptor, "notes.txt", O_WRONLY | O_CREAT, 0600));
	ck_assert(!output_begin(&first));
	output_take_back(&first, first.descriptor);
	output_release(&first);
	ck_assert(!output_claim(&second, path, true));
	ck_assert_int_eq(faccessat(second.descriptor, "notes.txt", F_OK, 0), 0);
	output_release(&second);
	ck_assert(path_remove_at(AT_FDCWD, path));
}
END_TEST

START_TEST(a_missing_library_gives_no_preload)
{
	struct plan plan = { 0 };

	strings_add_unique(&plan.preloads, "liblttng-ust-callstack-missing.so");
	ck_assert_ptr_null(environment_preload(&plan, "/nonexistent"));
	plan_deinit(&plan);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_test(tests, a_directory_that_is_in_use_or_holds_other_files_is_refused_and_kept);
	tcase_add_test(tests, a_missing_library_gives_no_preload);
}
