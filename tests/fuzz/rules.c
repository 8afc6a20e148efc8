/* SPDX-License-Identifier: MIT */
/*
 * The rule runner. The input gives a CFI row to each of a few return addresses, and fills a stack
 * that lies between unreadable pages. No walk may fault, and the careful step, the fast loop, a
 * reused walk and a shape must all agree.
 */
#include <signal.h>
#include <sys/param.h>

#include "common/system/system.h"
#include "fuzz.h"
#include "stack/arch/arch.h"
#include "stack/cache/last_walk.h"
#include "stack/cache/shape_find.h"
#include "stack/unwind/readable.h"

enum {
	SITES = 6,
	LIMIT = 24,
	GUARD_SIZE = 64 << 10,
	/* Two stacks of this size, with a guard before, between and after them. */
	STACK_SIZE = 64 << 10,
	STACK_DISTANCE = STACK_SIZE + GUARD_SIZE,
	/* Only the top of each is filled, so that walks run into the guards. */
	FILLED_WORDS = 64,
};

enum word_kind {
	RETURN_ADDRESS,
	OWN_STACK_POINTER,
	OTHER_STACK_POINTER,
	NUMBER
};

static uintptr_t code_addresses[SITES + 1], *stacks[2];
static unsigned code_count;
static struct cfi_row rows[SITES];
static struct shape_finder finder;
static bool is_last_walk_kept;

/* The linker sends the unwinder's calls here. A row of all zeroes stands for no CFI. */
bool __wrap_cfi_find_row(const struct cfi_function *function, uintptr_t pc, unsigned tracked,
			 struct cfi_row *ret)
{
	for (int i = 0; i < SITES; i++) {
		if (code_addresses[i] - pc <= 1) {
			*ret = rows[i];
			return ret->cfa.is_known || ret->cfa.offset;
		}
	}
	return false;
}

static NOINLINE void note_return_address(int unused)
{
	code_addresses[code_count++] = (uintptr_t) __builtin_return_address(0);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	char *memory = pages_map(GUARD_SIZE + 2 * STACK_DISTANCE);
	struct sigaction action = { .sa_handler = note_return_address }, old;

	unwind_init();
	for (int i = 0; i < 3; i++)
		mprotect(memory + i * STACK_DISTANCE, GUARD_SIZE, PROT_NONE);
	for (int i = 0; i < 2; i++)
		stacks[i] = (uintptr_t *) (memory + (i + 1) * STACK_DISTANCE) - FILLED_WORDS;
	note_return_address(0);
	note_return_address(1);
	note_return_address(2);
	note_return_address(3);
	note_return_address(4);
	note_return_address(5);
	/* The last is the kernel's trampoline. */
	sigaction(SIGURG, &action, &old);
	raise(SIGURG);
	sigaction(SIGURG, &old, NULL);
	assert(code_count == ARRAY_SIZE(code_addresses));
	return 0;
}

/* Mostly a few words, as in real frames. */
static int32_t take_offset(struct cursor *input)
{
	int8_t words = (int8_t) cursor_u8(input);

	return words == INT8_MIN ? (int32_t) cursor_u32(input) : words * WORD;
}

static uint16_t take_register(struct cursor *input)
{
	uint8_t choice = cursor_u8(input);

	return choice < 96 ? ARCH_SP : choice < 192 ? ARCH_FP : choice - 192;
}

static void take_row(struct cursor *input, struct cfi_row *row)
{
	uint8_t flags = cursor_u8(input);

	*row = (struct cfi_row){ .cfa = { .is_known = !(flags & 1), .is_loaded = flags & 2 } };
	row->cfa.reg = take_register(input);
	row->cfa.offset = take_offset(input);
	row->cfa.addend = row->cfa.is_loaded ? take_offset(input) : 0;
	row->saved[CFI_RETURN_ADDRESS] = (struct cfi_location){ -WORD, 0, CFI_AT_CFA };
	for (int i = 0; i < CFI_COLUMNS; i++) {
		if (!(flags & 4 << i))
			continue;
		row->saved[i].place = cursor_u8(input) % (CFI_UNSUPPORTED + 1);
		row->saved[i].reg = take_register(input);
		row->saved[i].offset = take_offset(input);
	}
}

static void take_word(struct cursor *input)
{
	uint8_t place = cursor_u8(input), choice = cursor_u8(input);
	uintptr_t *word = &stacks[place / FILLED_WORDS % 2][place % FILLED_WORDS];
	enum word_kind kind = choice % 4;

	if (kind == RETURN_ADDRESS)
		*word = code_addresses[choice / 4 % code_count];
	else if (kind == NUMBER)
		*word = (uintptr_t) (int8_t) cursor_u8(input) << choice / 4;
	else
		*word = (uintptr_t) stacks[kind == OTHER_STACK_POINTER] + take_offset(input);
}

static struct frame_state frame_on(uintptr_t *stack)
{
	return (struct frame_state){ .pc_slot = (uintptr_t) &stack[1],
				     .raw_pc = stack[1],
				     .sp = (uintptr_t) &stack[2],
				     .fp_slot = (uintptr_t) stack };
}

static void walk_afresh(struct walk *walk, const struct frame_state *start, bool by_frame_pointer)
{
	struct walker walker;

	walk_reset(walk);
	walker_init(&walker, start, NULL);
	walker.by_frame_pointer = by_frame_pointer;
	walk_advance(walk, &walker, LIMIT);
	assert(walk->count <= LIMIT && (walk->end != WALK_OPEN || walk->count == LIMIT));
}

static void assert_same(const struct walk *a, const struct walk *b)
{
	assert(a->count == b->count);
	assert(!memcmp(a->addresses, b->addresses, a->count * sizeof(*a->addresses)));
	assert(a->count == LIMIT || (a->end == b->end && a->first_guess == b->first_guess));
}

/* Against what earlier rounds have kept, on a stack that has changed since. */
static void try_caches(const struct frame_state *start, const struct walk *truth)
{
	static uintptr_t found[SHAPE_ROOM], addresses[LIMIT], slots[LIMIT];
	static struct walk_check checks[LIMIT + WALK_SPARE_CHECKS];
	static struct walk last = { .addresses = addresses, .slots = slots, .checks = checks };
	const struct shape_query query = { *start, start->raw_pc, &finder };

	finder.walk.addresses = found;
	if (shape_find(&finder, &query))
		assert_same(truth, &finder.walk);
	if (is_last_walk_kept && last_walk_still_holds(&last, start->pc_slot, &finder.modules))
		assert_same(truth, &last);
	walk_afresh(&last, start, false);
	assert_same(truth, &last);
	is_last_walk_kept = shape_store(&finder, &query, &last, LIMIT, 1, 0);
}

static void walk_every_way(const struct frame_state *start)
{
	uintptr_t careful_addresses[LIMIT], cached_addresses[LIMIT];
	struct walk careful = { .addresses = careful_addresses };
	struct walk cached = { .addresses = cached_addresses };

	walk_afresh(&careful, start, false);
	walk_afresh(&cached, start, false);
	assert_same(&careful, &cached);
	try_caches(start, &careful);
	walk_afresh(&cached, start, true);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct cursor input = cursor_over(data, size);
	uintptr_t top = (uintptr_t) (stacks[0] + FILLED_WORDS);

	own_stack = (struct own_stack){ .low = top - STACK_SIZE, .top = top };
	rules_forget();
	for (int i = 0; i < SITES; i++)
		take_row(&input, &rows[i]);
	for (int i = 0; i < 2 * FILLED_WORDS; i++)
		stacks[i % 2][i / 2] = code_addresses[i / 2 % SITES];
	for (int round = 0; round < 4 && cursor_left(&input); round++) {
		uint8_t choice = cursor_u8(&input);
		struct frame_state start;

		for (int changes = choice / 8; changes; changes--)
			take_word(&input);
		start = frame_on(stacks[choice % 8 == 7] + choice % 4);
		walk_every_way(&start);
	}
	return 0;
}
