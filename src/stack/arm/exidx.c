/* SPDX-License-Identifier: MIT */
#include "stack/arm/exidx.h"

#include "stack/arm/effects.h"

enum {
	ENTRY_SIZE = 2 * ARM_WORD,
	CANNOT_UNWIND = 1,
	FINISH = 0xb0,
	DOUBLE_SIZE = 8,
};

/* A stream of unwind instructions. They are packed in 32-bit words, most significant byte first. */
struct instructions {
	struct cursor words;
	uint32_t word;
	unsigned bytes_in_word;
};

static uint32_t word_at(uintptr_t address)
{
	struct cursor word = cursor_over((const void *) address, ARM_WORD);

	return cursor_u32(&word);
}

/* Follows a prel31 pointer: a signed 31-bit offset from the pointer's own address. */
static uintptr_t target_of(uintptr_t address)
{
	return address + sign_extended(word_at(address), 31);
}

struct exidx_entry exidx_find(struct cursor index, uintptr_t instruction)
{
	uintptr_t entry = (uintptr_t) index.next, description;
	size_t count = cursor_left(&index) / ENTRY_SIZE;

	if (!count || target_of(entry) > instruction)
		return (struct exidx_entry){ 0 };
	for (; count > 1; count -= count / 2) {
		if (target_of(entry + count / 2 * ENTRY_SIZE) <= instruction)
			entry += count / 2 * ENTRY_SIZE;
	}
	description = entry + ARM_WORD;
	if (word_at(description) == CANNOT_UNWIND)
		description = 0;
	else if (!bit(word_at(description), 31))
		description = target_of(description);
	return (struct exidx_entry){ target_of(entry), description };
}

static bool open_instructions(struct cursor rest, struct instructions *ret)
{
	unsigned more_words = 0;

	ret->word = cursor_u32(&rest);
	ret->bytes_in_word = 3;
	if (!bit(ret->word, 31)) {
		/*
		 * The first word points to a personality routine. All of gcc's and clang's routines
		 * use this layout for the words that follow.
		 */
		ret->word = cursor_u32(&rest);
		more_words = ret->word >> 24;
	} else if (ret->word >> 24 == 0x81 || ret->word >> 24 == 0x82) {
		ret->bytes_in_word = 2;
		more_words = bits(ret->word, 23, 16);
	} else if (ret->word >> 24 != 0x80) {
		return false;
	}
	ret->words = cursor_take(&rest, (uint64_t) more_words * ARM_WORD);
	return !rest.failed;
}

static bool has_more(const struct instructions *instructions)
{
	return instructions->bytes_in_word || cursor_left(&instructions->words);
}

static unsigned next_byte(struct instructions *instructions)
{
	if (!instructions->bytes_in_word) {
		instructions->word = cursor_u32(&instructions->words);
		instructions->bytes_in_word = ARM_WORD;
	}
	return instructions->word >> 8 * --instructions->bytes_in_word & 0xff;
}

static bool move_sp(struct arm_machine *machine, int64_t distance)
{
	machine->registers[ARM_SP] = arm_plus(machine->registers[ARM_SP], distance);
	return true;
}

static bool move_sp_far(struct arm_machine *machine, struct instructions *instructions)
{
	int64_t words = 0;

	for (unsigned shift = 0; shift < 32; shift += 7) {
		const unsigned byte = next_byte(instructions);

		words |= (int64_t) bits(byte, 6, 0) << shift;
		if (!bit(byte, 7))
			return move_sp(machine, 0x204 + words * ARM_WORD);
	}
	return false;
}

/*
 * Pops the registers in a bit mask. Fails if the mask is empty, which means "refuse to unwind", or
 * if it includes sp, which only a signal frame restores.
 */
static bool pop(struct arm_machine *machine, uint32_t list)
{
	const uint32_t pop_instruction = 0xe8bd0000;

	arm_transfer_many(machine, pop_instruction | list);
	return list && !bit(list, ARM_SP);
}

static bool run_instruction(struct arm_machine *machine, struct instructions *instructions,
			    unsigned code)
{
	const int64_t count = bits(code, 2, 0) + 1;
	unsigned operand;

	switch (code) {
	case 0x00 ... 0x3f:
		return move_sp(machine, (code + INT64_C(1)) * ARM_WORD);
	case 0x40 ... 0x7f:
		return move_sp(machine, (bits(code, 5, 0) + INT64_C(1)) * -ARM_WORD);
	case 0x80 ... 0x8f:
		return pop(machine, bits(code, 3, 0) << 12 | next_byte(instructions) << 4);
	case 0x90 ... 0x9c:
	case 0x9e:
		arm_add(machine, ARM_SP, bits(code, 3, 0), 0);
		return true;
	case 0xa0 ... 0xaf: /* r4 and the next few, and perhaps lr */
		return pop(machine, ((1u << count) - 1) << 4 | bit(code, 3) << ARM_LR);
	case 0xb1: /* some of r0 to r3 */
		operand = next_byte(instructions);
		return operand < 16 && pop(machine, operand);
	case 0xb2:
		return move_sp_far(machine, instructions);
	/* Floating-point registers. 0xb3 undoes fstmfdx, which saves one extra word. */
	case 0xb3:
	case 0xc8 ... 0xc9:
		operand = bits(next_byte(instructions), 3, 0) + 1;
		return move_sp(machine, operand * DOUBLE_SIZE + (code == 0xb3) * ARM_WORD);
	case 0xb8 ... 0xbf:
		return move_sp(machine, count * DOUBLE_SIZE + ARM_WORD);
	case 0xd0 ... 0xd7:
		return move_sp(machine, count * DOUBLE_SIZE);
	default: /* spare, or for Intel's Wireless MMX */
		return false;
	}
}

bool exidx_unwind(uintptr_t description, struct cfi_span section, struct arm_machine *machine)
{
	struct instructions instructions;

	if (description < section.start || description >= section.end ||
	    !open_instructions(cursor_over((const void *) description, section.end - description),
			       &instructions))
		return false;
	machine->outcome = ARM_GOES_ON;
	while (has_more(&instructions)) {
		const unsigned code = next_byte(&instructions);

		if (code == FINISH)
			break;
		if (!run_instruction(machine, &instructions, code))
			return false;
	}
	if (machine->outcome != ARM_RETURNS)
		arm_add(machine, ARM_PC, ARM_LR, 0);
	return !instructions.words.failed;
}
