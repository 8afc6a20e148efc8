/* SPDX-License-Identifier: MIT */
#include "tool/read/trace/stack_values.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "../../../seeded.h"
#include "../../../unit.h"

enum {
	STACKS = 3000,
	MOST_FRAMES = 40
};

static struct stack_table table;
static struct stack_values values;
static struct mapping only_mapping;

static const struct mapping *by_address(struct locator *locator, uint64_t address)
{
	(void) locator;
	return address >= only_mapping.start && address < only_mapping.end ? &only_mapping : NULL;
}

static struct locator locator = { .by_address = by_address };

static void set_up(void)
{
	stack_table_init(&table, NULL);
	stack_values_init(&values, &table);
}

static void tear_down(void)
{
	stack_values_deinit(&values);
	stack_table_deinit(&table);
}

static uint32_t add(const char *text)
{
	return stack_values_add_text(&values, text, strlen(text));
}

static const struct frame *frame_at(uint32_t recorded, int index)
{
	uint32_t stack = stack_values_resolve(&values, recorded, &locator);

	while (index--)
		stack = call_tree_caller(&table.tree, stack);
	return stack_table_top(&table, stack);
}

START_TEST(a_definition_that_borrows_is_the_stack_spelled_out)
{
	static unsigned frames[STACKS][MOST_FRAMES], counts[STACKS];
	uint64_t seed = 1;

	for (unsigned id = 0; id < STACKS; id++) {
		const char *mark = (const char *[]){ "", " ...", " ?" }[seeded_below(&seed, 3)];
		char definition[1024], spelled[1024];
		int used = sprintf(definition, "#%u", id), length = 0;

		while (!counts[id] || (counts[id] < MOST_FRAMES / 2 && seeded_below(&seed, 4))) {
			unsigned other = id ? seeded_below(&seed, id) : 0, from, count;

			if (!id || seeded_below(&seed, 2)) {
				frames[id][counts[id]] = 1 + seeded_below(&seed, 5);
				used += sprintf(definition + used, " 0x%x",
						frames[id][counts[id]++]);
				continue;
			}
			from = seeded_below(&seed, counts[other]);
			count = (counts[other] - from) % (MOST_FRAMES / 2);
			memcpy(frames[id] + counts[id], frames[other] + from,
			       count * sizeof(unsigned));
			counts[id] += count;
			used += sprintf(definition + used, " @%u:%u:%u", other, from, count);
		}
		for (unsigned i = 0; i < counts[id]; i++)
			length += sprintf(spelled + length, " 0x%x", frames[id][i]);
		sprintf(definition + used, "%s", mark);
		sprintf(spelled + length, "%s", mark);
		ck_assert(!is_root(add(definition)));
		ck_assert_uint_eq(stack_values_find_id(&values, id), add(spelled + 1));
	}
}
END_TEST

START_TEST(what_cannot_be_known_defines_nothing)
{
	ck_assert(!is_root(add("#1 0x10 0x20")));
	ck_assert_uint_eq(add("#2 0x30 @1:1:2"), ROOT_MALFORMED);
	ck_assert_uint_eq(add("#3 0x30 @9:0:1"), ROOT_UNKNOWN_ID);
	ck_assert_uint_eq(add("#2"), ROOT_UNKNOWN_ID);
	ck_assert_uint_eq(stack_values_find_id(&values, 3), ROOT_UNKNOWN_ID);
	ck_assert_uint_eq(add("    "), ROOT_UNSURE);
}
END_TEST

START_TEST(only_the_frame_after_a_signal_is_exact)
{
	uint32_t interrupted = add("#1 0x110 <signal> 0x100 0x120");
	uint32_t called = add("#2 @1:2:2");

	only_mapping =
		(struct mapping){ 0x100, 0x200, 0x100,
				  stack_table_add_module(&table, &(struct module){ .path = "/a" }),
				  true };
	ck_assert_int_eq(frame_at(interrupted, 2)->kind, FRAME_EXACT);
	ck_assert_ptr_eq(frame_at(interrupted, 2)->module, only_mapping.module);
	ck_assert_int_eq(frame_at(interrupted, 3)->kind, FRAME_RETURN);
	ck_assert_int_eq(frame_at(called, 0)->kind, FRAME_RETURN);
	ck_assert_ptr_null(frame_at(called, 0)->module);

	only_mapping.module = stack_table_add_module(&table, &(struct module){ .path = "/b" });
	locator.version++;
	ck_assert_str_eq(frame_at(interrupted, 3)->module->name, "b");
	ck_assert_uint_eq(frame_at(interrupted, 3)->address, 0x20);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_test(tests, a_definition_that_borrows_is_the_stack_spelled_out);
	tcase_add_test(tests, what_cannot_be_known_defines_nothing);
	tcase_add_test(tests, only_the_frame_after_a_signal_is_exact);
}
