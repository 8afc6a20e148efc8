/* SPDX-License-Identifier: MIT */
#include "tool/base/util/shell.h"

#include <stdlib.h>
#include <string.h>

#include "../../../unit.h"
#include "tool/base/system/child_process.h"
#include "tool/base/util/memory.h"

/* The shell itself says what a quoted word means. */
START_TEST(a_shell_reads_back_any_word)
{
	static const char awkward[] = "a1 '\"\\$`!*?[]{}()<>|&;#~=%-\n\t\xc3\xa9";
	unsigned seed = _i;
	char word[12] = "", *quoted, *script, *printed, *expected;

	for (int i = rand_r(&seed) % (int) sizeof(word); i-- > 0;)
		word[i] = awkward[rand_r(&seed) % strlen(awkward)];
	quoted = shell_quote(word);
	script = xformat("set -- %s; printf '%%s:%%s' $# \"$1\"", quoted);
	printed = process_output((const char *[]){ "sh", "-c", script, NULL });
	expected = xformat("1:%s", word);
	ck_assert_pstr_eq(printed, expected);
	free(expected);
	free(printed);
	free(script);
	free(quoted);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, a_shell_reads_back_any_word, 0, 100);
}
