/* SPDX-License-Identifier: MIT */
/* Ids and their definitions, read back as doc/trace-format.md says to. */
#include "stack/capture/ids.h"
#include "provider/lttng_abi.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "../../seeded.h"
#include "../../unit.h"
#include "common/format/decode.h"
#include "common/format/encode.h"

enum {
	ROUNDS = 4000,
	DEEPEST = 300,
	TEXT_SIZE = 8192
};

/* A definition that was written to the trace. */
struct definition {
	uint64_t id;
	const struct ust_field *field;
	uint32_t second;
	unsigned count;
	enum stack_end end;
	uintptr_t frames[DEEPEST];
};

static struct definition definitions[ROUNDS];
static unsigned definition_count, borrowed_frames;
static const struct ust_field fields[2];
static struct id_maker maker;
static struct walk walk;

static uint64_t id_for(const uintptr_t *frames, unsigned count, enum stack_end end)
{
	const struct stack stack = { .frames = frames, .count = count, .end = end, .walk = &walk };

	id_prepare(&maker, &stack, id_of(&stack));
	return maker.id;
}

static void borrow(struct definition *borrower, const struct stack_word *word)
{
	for (const struct definition *lender = borrower; lender-- > definitions;) {
		if (lender->id != word->id || lender->field != borrower->field ||
		    lender->second != borrower->second)
			continue;
		ck_assert_uint_le(word->from + word->count, lender->count);
		memcpy(borrower->frames + borrower->count, lender->frames + word->from,
		       word->count * sizeof(uintptr_t));
		borrower->count += word->count;
		borrowed_frames += word->count;
		return;
	}
	ck_abort_msg("it borrows from a stack that its channel has not defined in this second");
}

static void read_definition(const char *text, const char *end, struct definition *ret)
{
	struct stack_decoder decoder;
	enum stack_word_kind kind;
	struct stack_word word;

	stack_decoder_init(&decoder, text, end - text);
	while ((kind = stack_decoder_next(&decoder, &word)) != STACK_WORD_IS_END) {
		if (kind == STACK_WORD_IS_ID)
			ret->id = word.id;
		else if (kind == STACK_WORD_IS_ADDRESS)
			ret->frames[ret->count++] = word.address;
		else if (kind == STACK_WORD_IS_BORROW)
			borrow(ret, &word);
		else if (kind == STACK_WORD_IS_CUT || kind == STACK_WORD_IS_UNSURE)
			ret->end = kind == STACK_WORD_IS_CUT ? STACK_CUT : STACK_UNSURE;
		else
			ck_abort_msg("cannot read %.*s", (int) (end - text), text);
	}
}

/* A program returns from some functions and calls others, and some of its events are dropped. */
START_TEST(definitions_read_back_as_their_stacks)
{
	const unsigned limit = _i == 0 ? 16 : _i == 1 ? STACK_DEFAULT_DEPTH : DEEPEST;
	unsigned depth = 0, all_frames = 0;
	uintptr_t calls[DEEPEST];
	uint64_t seed = _i;

	for (unsigned round = 0; round < ROUNDS; round++) {
		struct definition *read = &definitions[definition_count];
		enum stack_end end = seeded_below(&seed, 20) ? STACK_COMPLETE : STACK_UNSURE;
		char text[TEXT_SIZE];
		unsigned count = seeded_below(&seed, 9);
		uint64_t id;

		depth -= MIN(depth, count);
		for (count = 1 + seeded_below(&seed, 8); count && depth < DEEPEST; count--)
			calls[DEEPEST - ++depth] = 0x401000 + 5 * seeded_below(&seed, 4);
		count = MIN(depth, limit);
		end = depth > limit ? STACK_CUT : end;
		id = id_for(calls + DEEPEST - depth, count, end);
		*read = (struct definition){ .field = &fields[round / 7 % 2],
					     .second = round / 50 };
		read_definition(text + 1,
				id_write_definition(&maker, read->field, read->second, text), read);
		ck_assert(read->id == id && read->count == count && read->end == end &&
			  !memcmp(read->frames, calls + DEEPEST - depth, count * sizeof(*calls)));
		all_frames += count;
		if (seeded_below(&seed, 8)) {
			id_mark_defined(&maker, read->field, id, read->second);
			definition_count++;
		}
	}
	ck_assert_uint_gt(borrowed_frames, all_frames / 3);
}

START_TEST(frames_that_were_overwritten_are_not_lent)
{
	uintptr_t frames[] = { 0x10, 0x20, 0x30, 0x40, 0x50 };
	char text[TEXT_SIZE];
	uint64_t id = id_for(frames, ARRAY_SIZE(frames), STACK_COMPLETE);

	frames[2] += _i;
	id_mark_defined(&maker, fields, id, 9);
	id_for(frames + 1, ARRAY_SIZE(frames) - 1, STACK_COMPLETE);
	*id_write_definition(&maker, fields, 9, text) = '\0';
	ck_assert_int_eq(!strchr(text, STACK_SIGIL_BORROW), _i);
}

START_TEST(an_id_covers_the_frames_the_end_and_loaded_libraries)
{
	static const uintptr_t frames[] = { 0x1000, 0x2000, 0x1000 };
	uint64_t plain = id_for(frames, 2, STACK_COMPLETE), in_library;

	ck_assert_uint_ne(id_for(frames + 1, 2, STACK_COMPLETE), plain);
	ck_assert_uint_ne(id_for(frames, 3, STACK_COMPLETE), plain);
	ck_assert_uint_ne(id_for(frames, 2, STACK_CUT), plain);
	ck_assert_uint_ne(id_for(frames, 2, STACK_UNSURE), plain);
	ck_assert_uint_eq(id_for(frames, 2, STACK_COMPLETE), plain);
	walk.modules[walk.module_count++] =
		(struct walk_module){ .start = 0x1800, .end = 0x2800, .identity = HASH_KEY_0 };
	in_library = id_for(frames, 2, STACK_COMPLETE);
	walk.modules[0].identity = HASH_KEY_1;
	ck_assert_uint_ne(in_library, plain);
	ck_assert_uint_ne(id_for(frames, 2, STACK_COMPLETE), in_library);
}

START_TEST(a_definition_holds_for_one_channel_and_one_second)
{
	ck_assert(!id_is_defined(&fields[0], HASH_KEY_2, 9));
	id_mark_defined(&maker, &fields[0], HASH_KEY_2, 9);
	ck_assert(id_is_defined(&fields[0], HASH_KEY_2, 9));
	ck_assert(!id_is_defined(&fields[1], HASH_KEY_2, 9));
	ck_assert(!id_is_defined(&fields[0], HASH_KEY_2, 10));
	ck_assert(!id_is_defined(&fields[0], HASH_KEY_2, 9 + 256));
}

START_TEST(a_note_answers_only_for_its_own_definition)
{
	uint32_t note = 0;

	ck_assert(!id_is_noted(&note, &fields[0], HASH_KEY_2, 9));
	id_mark_defined(&maker, &fields[0], HASH_KEY_2, 9);
	ck_assert(id_is_noted(NULL, &fields[0], HASH_KEY_2, 9));
	ck_assert(id_is_noted(&note, &fields[0], HASH_KEY_2, 9));
	memset(defined_ids, 0, sizeof(defined_ids));
	ck_assert(id_is_noted(&note, &fields[0], HASH_KEY_2, 9));
	ck_assert(!id_is_noted(&note, &fields[1], HASH_KEY_2, 9));
	ck_assert(!id_is_noted(&note, &fields[0], HASH_KEY_1, 9));
	ck_assert(!id_is_noted(&note, &fields[0], HASH_KEY_2, 10));
}

START_TEST(a_full_table_forgets_but_never_invents)
{
	uint64_t seed = 1;

	for (int i = 0; i < 2000000; i++) {
		uint64_t id = seeded_next(&seed);

		if (id_is_defined(fields, id, 9))
			ck_abort_msg("a new id passes for defined");
		id_mark_defined(&maker, fields, id, 9);
		if (!id_is_defined(fields, id, 9))
			ck_abort_msg("the latest id is not defined");
	}
}

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, definitions_read_back_as_their_stacks, 0, 3);
	tcase_add_loop_test(tests, frames_that_were_overwritten_are_not_lent, 0, 2);
	tcase_add_test(tests, an_id_covers_the_frames_the_end_and_loaded_libraries);
	tcase_add_test(tests, a_definition_holds_for_one_channel_and_one_second);
	tcase_add_test(tests, a_note_answers_only_for_its_own_definition);
	tcase_add_test(tests, a_full_table_forgets_but_never_invents);
}
