/* SPDX-License-Identifier: MIT */
/* Tests the labels of frames in the test program itself. */
#include "stack/names/labels.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../unit.h"
#include "common/format/encode.h"

enum {
	ROOM = 256
};

#ifdef __arm__
#define THUMB_BIT ((uintptr_t) 1)
#else
#define THUMB_BIT ((uintptr_t) 0)
#endif

static NOINLINE uintptr_t return_address(void)
{
	return (uintptr_t) __builtin_return_address(0);
}

static NOINLINE void short_name(uintptr_t *ret)
{
	*ret = return_address();
}

static NOINLINE void a_name_that_is_longer_than_what_is_copied_in_one_step(uintptr_t *ret)
{
	ret[1] = return_address();
}

/* Through pointers, so that the compiler makes no copies under other names. */
static void (*volatile const namers[])(uintptr_t *) = {
	short_name, a_name_that_is_longer_than_what_is_copied_in_one_step
};

/* Checks twice, because the second time the labels come from the cache. */
static void check_labels(const uintptr_t *frames, unsigned count, bool wants_functions, size_t room,
			 const char *expected)
{
	static struct scratch path_buffer;
	struct walk walk;
	struct label_request request = { .walk = &walk,
					 .frames = frames,
					 .count = count,
					 .wants_functions = wants_functions,
					 .path_buffer = &path_buffer };
	unsigned words = 0;

	for (const char *next = expected; *next; next++)
		words += *next == ' ';
	walk_reset(&walk);
	for (int i = 0; i < 2; i++) {
		char *text = malloc(room + ENCODE_OVERRUN), *end = text;

		ck_assert_uint_eq(labels_write(&request, &end, text + room), words);
		*end = '\0';
		ck_assert_str_eq(text, expected);
		free(text);
	}
}

START_TEST(a_word_is_written_whole_or_not_at_all)
{
	const char *whole = " short_name a_name_that_is_longer_than_what_is_copied_in_one_step";
	uintptr_t frames[2];

	namers[0](frames);
	namers[1](frames);
	/*
	 * The room first grows and then shrinks, so that each label fails to fit both before and
	 * after it is cached.
	 */
	for (size_t step = 0; step <= 2 * strlen(whole); step++) {
		size_t room = step <= strlen(whole) ? step : 2 * strlen(whole) - step;
		const char *expected = room >= strlen(" short_name") ? " short_name" : "";

		check_labels(frames, 2, true, room, room == strlen(whole) ? whole : expected);
	}
}

START_TEST(an_offset_is_the_address_in_the_file)
{
	struct link_map *program = dlopen(NULL, RTLD_NOW);
	char expected[ROOM];
	uintptr_t frame;

	namers[0](&frame);
	sprintf(expected, " %s+0x%zx", program_invocation_short_name,
		(size_t) (frame - program->l_addr));
	check_labels(&frame, 1, true, ROOM, " short_name");
	check_labels(&frame, 1, false, ROOM, expected);
}

START_TEST(only_an_interrupted_instruction_is_looked_up_as_it_is)
{
	uintptr_t frames[] = { STACK_ADDRESS_SIGNAL, (uintptr_t) short_name & ~THUMB_BIT };
	char text[ROOM + ENCODE_OVERRUN] = "", *end = text;
	struct scratch path_buffer = { 0 };
	struct walk walk;

	check_labels(frames, 2, true, ROOM, " <signal> short_name");
	walk_reset(&walk);
	labels_write(&(struct label_request){ .walk = &walk,
					      .frames = frames + 1,
					      .count = 1,
					      .wants_functions = true,
					      .path_buffer = &path_buffer },
		     &end, text + ROOM);
	*end = '\0';
	ck_assert(text[0] && strcmp(text, " short_name") != 0);
}

START_TEST(code_in_no_file_keeps_its_address)
{
	uintptr_t frame = (uintptr_t) pages_map(1) + 16;
	char expected[ROOM];

	sprintf(expected, " 0x%zx", (size_t) frame);
	check_labels(&frame, 1, _i, ROOM, expected);
}

void unit_add_tests(TCase *tests)
{
	unwind_init();
	tcase_add_test(tests, a_word_is_written_whole_or_not_at_all);
	tcase_add_test(tests, an_offset_is_the_address_in_the_file);
	tcase_add_test(tests, only_an_interrupted_instruction_is_looked_up_as_it_is);
	tcase_add_loop_test(tests, code_in_no_file_keeps_its_address, 0, 2);
}
