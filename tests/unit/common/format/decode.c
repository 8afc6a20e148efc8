/* SPDX-License-Identifier: MIT */
/* The decoder, and the escapes that keep it from mistaking a name for another word. */
#include "common/format/decode.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../seeded.h"
#include "../../unit.h"
#include "common/base/compiler.h"
#include "common/format/name_escape.h"

enum {
	LONGEST_NAME = 64,
	TEXT_SIZE = 512
};

static void describe_word(FILE *out, enum stack_word_kind kind, const struct stack_word *word)
{
	static const char *const kinds[] = {
		[STACK_WORD_IS_ID] = "id",	   [STACK_WORD_IS_ADDRESS] = "address",
		[STACK_WORD_IS_SIGNAL] = "signal", [STACK_WORD_IS_OFFSET] = "offset",
		[STACK_WORD_IS_FUNCTION] = "name", [STACK_WORD_IS_BORROW] = "borrow",
		[STACK_WORD_IS_CUT] = "cut",	   [STACK_WORD_IS_UNSURE] = "unsure",
		[STACK_WORD_IS_ERROR] = "error",   [STACK_WORD_IS_MALFORMED] = "bad",
	};

	fprintf(out, "(%s", kinds[kind]);
	if (kind == STACK_WORD_IS_ID || kind == STACK_WORD_IS_BORROW)
		fprintf(out, " %" PRIu64, word->id);
	if (kind == STACK_WORD_IS_BORROW)
		fprintf(out, " %u %u", word->from, word->count);
	if (kind == STACK_WORD_IS_OFFSET || kind == STACK_WORD_IS_FUNCTION ||
	    kind == STACK_WORD_IS_ERROR)
		fprintf(out, " %.*s", (int) word->name_length, word->name);
	if (kind == STACK_WORD_IS_OFFSET || kind == STACK_WORD_IS_ADDRESS)
		fprintf(out, " %" PRIx64, word->address);
	fputc(')', out);
}

static void check_words(const char *text, const char *expected)
{
	char found[TEXT_SIZE] = "";
	FILE *out = fmemopen(found, sizeof(found), "w");
	struct stack_decoder decoder;
	enum stack_word_kind kind;
	struct stack_word word;

	stack_decoder_init(&decoder, text, strlen(text));
	while ((kind = stack_decoder_next(&decoder, &word)) != STACK_WORD_IS_END)
		describe_word(out, kind, &word);
	fclose(out);
	if (strcmp(found, expected) != 0)
		ck_abort_msg("'%s' is read as %s, not %s", text, found, expected);
}

static const char *const values[][2] = {
	{ "", "" },
	{ "0x1 <signal> 0xffffffffffffffff", "(address 1)(signal)(address ffffffffffffffff)" },
	{ "main libstdc++.so.6+0x3f ...", "(name main)(offset libstdc++.so.6 3f)(cut)" },
	{ "[vdso]+0x7 f.part.0 ?", "(offset [vdso] 7)(name f.part.0)(unsure)" },
	{ "?    ", "(unsure)" },
	{ "#18446744073709551615", "(id 18446744073709551615)" },
	{ "#93 0x4 @71:1:3 ...", "(id 93)(address 4)(borrow 71 1 3)(cut)" },
	{ "error: no such name", "(error no such name)" },
	{ "0x", "(bad)" },
	{ "0xAB main", "(bad)" },
	{ "0x10000000000000000", "(bad)" },
	{ "#18446744073709551616", "(bad)" },
	{ "0x1  0x2", "(address 1)(bad)" },
	{ "0x1 #2", "(address 1)(bad)" },
	{ "0x1 @2:0:1", "(address 1)(bad)" },
	{ "#1 @2:0", "(id 1)(bad)" },
	{ "#1 @2:1000:25", "(id 1)(bad)" },
	{ "... 0x1", "(bad)" },
	{ "? ?", "(bad)" },
	{ "<other>", "(bad)" },
	{ "+0x1", "(bad)" },
	{ "lib+1", "(bad)" },
};

START_TEST(values_are_split_into_words)
{
	for (size_t i = 0; i < ARRAY_SIZE(values); i++)
		check_words(values[i][0], values[i][1]);
}

/*
 * Tests the name as both the first and the last word, where the decoder accepts the most special
 * words.
 */
static void check_round_trip(const char *name, size_t length, enum name_kind kind)
{
	char word[LONGEST_NAME * ESCAPE_MAX_GROWTH + 1] = "", back[sizeof(word)];
	char text[TEXT_SIZE], expected[TEXT_SIZE];
	size_t size = name_escape(word, sizeof(word), name, length, kind);
	bool is_module = kind == NAME_OF_MODULE;

	if (name_unescape(back, word, size) != length || memcmp(back, name, length) != 0)
		ck_abort_msg("'%s' does not give the name back", word);
	for (size_t i = 0; i < size; i++) {
		if (word[i] <= ' ' || word[i] > '~' || word[i] == '"' || word[i] == '\\')
			ck_abort_msg("'%s' has an odd byte", word);
	}
	sprintf(text, is_module ? "%s+0x1 %s+0x2" : "%s %s", word, word);
	sprintf(expected, is_module ? "(offset %s 1)(offset %s 2)" : "(name %s)(name %s)", word,
		word);
	check_words(text, expected);
}

START_TEST(any_name_stays_one_frame)
{
	static const char *const pieces[] = {
		"...", ".", "?",  "<signal>", "0x1f", "0",  "+",    "#",    "@", "1:2:3",  ":", "%",
		"%20", " ", "\n", "\"",	      "\\",   "\t", "\x7f", "\xff", "f", "error:",
	};
	uint64_t seed = 1;

	for (int byte = 0; byte <= UINT8_MAX; byte++)
		check_round_trip(&(char){ (char) byte }, 1, _i);
	for (int round = 0; round < 20000; round++) {
		char name[LONGEST_NAME], *end = name;

		for (int count = 1 + round % 4; count; count--)
			end = stpcpy(end, pieces[seeded_below(&seed, ARRAY_SIZE(pieces))]);
		check_round_trip(name, end - name, _i);
	}
}

START_TEST(ordinary_names_are_left_alone)
{
	static const char *const names[] = { "_ZN6Parser5parseEv", "run.isra.0", "f@@V_1", "a$b" };
	char word[LONGEST_NAME];

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		ck_assert_uint_eq(name_escape(word, sizeof(word), names[i], strlen(names[i]),
					      NAME_OF_FUNCTION),
				  strlen(names[i]));
	ck_assert_uint_eq(name_escape(word, sizeof(word), "libstdc++", 9, NAME_OF_MODULE), 9);
}

START_TEST(escaping_stays_within_its_room)
{
	for (size_t room = 0; room <= 8; room++) {
		char out[] = "----------";

		ck_assert_uint_eq(name_escape(out, room, "a b\n", 4, NAME_OF_FUNCTION), 8);
		ck_assert_uint_eq(strspn(out + room, "-"), strlen(out) - room);
	}
}

START_TEST(a_broken_escape_is_kept_as_it_is)
{
	char out[16] = "";

	name_unescape(out, "%zz%41%41", 8);
	ck_assert_str_eq(out, "%zzA%4");
}

void unit_add_tests(TCase *tests)
{
	tcase_add_test(tests, values_are_split_into_words);
	tcase_add_loop_test(tests, any_name_stays_one_frame, NAME_OF_FUNCTION, NAME_OF_MODULE + 1);
	tcase_add_test(tests, ordinary_names_are_left_alone);
	tcase_add_test(tests, escaping_stays_within_its_room);
	tcase_add_test(tests, a_broken_escape_is_kept_as_it_is);
}
