/* SPDX-License-Identifier: MIT */
/*
 * Decodes ARM (A32) instructions for the emulator in machine.h. The code follows the tables in
 * chapter A5 of the ARMv7-A Architecture Reference Manual.
 */
#include "stack/arm/effects.h"

enum operation {
	SUBTRACT = 2,
	ADD = 4,
	FIRST_COMPARISON = 8,
	LAST_COMPARISON = 11,
	MOVE = 13,
};

static void process_data(struct arm_machine *machine, uint32_t instruction)
{
	const unsigned operation = bits(instruction, 24, 21);
	const unsigned from = bits(instruction, 19, 16), to = bits(instruction, 15, 12);
	const bool has_constant = bit(instruction, 25);
	const uint32_t constant =
		rotated_right(bits(instruction, 7, 0), 2 * bits(instruction, 11, 8));

	arm_change_flags_if(machine, bit(instruction, 20));
	if (operation >= FIRST_COMPARISON && operation <= LAST_COMPARISON)
		return;
	if (has_constant && (operation == ADD || operation == SUBTRACT))
		arm_add(machine, to, from, (int32_t) (operation == ADD ? constant : -constant));
	else if (!has_constant && operation == MOVE && !bits(instruction, 11, 4))
		arm_add(machine, to, bits(instruction, 3, 0), 0);
	else if (bits(instruction, 27, 4) == 0x08ff10) /* a jump table: take its first case */
		machine->pc += 4;
	else
		arm_forget(machine, to);
}

/* Decodes the fields that all loads and stores of one or two registers have in common. */
static struct arm_transfer transfer_by(uint32_t instruction, uint32_t distance)
{
	return (struct arm_transfer){
		.base = bits(instruction, 19, 16),
		.count = 1,
		.registers = { bits(instruction, 15, 12), bits(instruction, 15, 12) | 1 },
		.is_load = bit(instruction, 20),
		.adds_first = bit(instruction, 24),
		.writes_back = !bit(instruction, 24) || bit(instruction, 21),
		.offset = (int32_t) (bit(instruction, 23) ? distance : -distance),
	};
}

static void transfer_word_or_byte(struct arm_machine *machine, uint32_t instruction)
{
	struct arm_transfer transfer = transfer_by(instruction, bits(instruction, 11, 0));

	transfer.is_of_words = !bit(instruction, 22);
	transfer.has_known_offset = !bit(instruction, 25);
	arm_transfer(machine, &transfer);
}

static void transfer_half_or_pair(struct arm_machine *machine, uint32_t instruction)
{
	struct arm_transfer transfer =
		transfer_by(instruction, bits(instruction, 11, 8) << 4 | bits(instruction, 3, 0));

	transfer.has_known_offset = bit(instruction, 22);
	if (!bit(instruction, 20) && bit(instruction, 6)) {
		transfer.count = 2;
		transfer.is_of_words = true;
		transfer.is_load = !bit(instruction, 5);
	}
	arm_transfer(machine, &transfer);
}

static void multiply(struct arm_machine *machine, uint32_t instruction, bool is_long)
{
	arm_forget(machine, bits(instruction, 19, 16));
	if (is_long)
		arm_forget(machine, bits(instruction, 15, 12));
}

/*
 * Marks the destination register as unknown. In these groups of instructions, a destination of pc
 * means that there is no result.
 */
static void forget_any_result(struct arm_machine *machine, uint32_t instruction)
{
	if (bits(instruction, 15, 12) != ARM_PC)
		arm_forget(machine, bits(instruction, 15, 12));
}

static void multiply_or_synchronize(struct arm_machine *machine, uint32_t instruction)
{
	if (!bit(instruction, 24)) {
		arm_change_flags_if(machine, bit(instruction, 20));
		multiply(machine, instruction,
			 bit(instruction, 23) || bits(instruction, 23, 20) == 4);
		return;
	}
	forget_any_result(machine, instruction);
	if (bits(instruction, 23, 20) == 0xb) /* ldrexd */
		arm_forget(machine, bits(instruction, 15, 12) | 1);
}

static void run_miscellaneous(struct arm_machine *machine, uint32_t instruction)
{
	if (bits(instruction, 27, 4) == 0x12fff1) /* bx */
		arm_add(machine, ARM_PC, bits(instruction, 3, 0), 0);
	else if (bits(instruction, 27, 4) == 0x12fff3) /* blx */
		machine->outcome = ARM_CALLS;
	else if (bits(instruction, 7, 4) == 7) /* bkpt */
		machine->outcome = ARM_STUCK;
	else if (bit(instruction, 7))
		multiply(machine, instruction, bits(instruction, 22, 21) == 2);
	else
		forget_any_result(machine, instruction);
}

static void run_media(struct arm_machine *machine, uint32_t instruction)
{
	const unsigned operation = bits(instruction, 24, 20);

	if (operation == 0x1f && bits(instruction, 7, 5) == 7) /* udf */
		machine->outcome = ARM_STUCK;
	else if (operation >= 0x10 && operation <= 0x18)
		multiply(machine, instruction, operation == 0x14);
	else
		arm_forget(machine, bits(instruction, 15, 12));
}

static void run_unconditional(struct arm_machine *machine, uint32_t instruction)
{
	if (bits(instruction, 27, 25) == 5) /* blx */
		machine->outcome = ARM_CALLS;
	else if (bits(instruction, 27, 24) == 4 && !bit(instruction, 20))
		arm_transfer_vectors(machine, instruction);
}

void arm_run_a32(struct arm_machine *machine, uint32_t instruction)
{
	const unsigned group = bits(instruction, 27, 25);
	/*
	 * A comparison that sets no flags would be useless, so its encodings are other
	 * instructions.
	 */
	const bool is_miscellaneous = (bits(instruction, 24, 20) & 0x19) == 0x10;

	if (instruction >> 28 > ARM_ALWAYS)
		run_unconditional(machine, instruction);
	else if (group == 0 && bits(instruction, 7, 4) == 9)
		multiply_or_synchronize(machine, instruction);
	else if (group == 0 && bit(instruction, 7) && bit(instruction, 4))
		transfer_half_or_pair(machine, instruction);
	else if (group == 0 && is_miscellaneous)
		run_miscellaneous(machine, instruction);
	else if (group == 1 && is_miscellaneous) /* movw, movt and hints */
		forget_any_result(machine, instruction);
	else if (group <= 1)
		process_data(machine, instruction);
	else if (group == 3 && bit(instruction, 4))
		run_media(machine, instruction);
	else if (group <= 3)
		transfer_word_or_byte(machine, instruction);
	else if (group == 4)
		arm_transfer_many(machine, instruction);
	else if (group == 5 && bit(instruction, 24)) /* bl */
		machine->outcome = ARM_CALLS;
	else if (group == 5) /* b */
		machine->pc += 4 + sign_extended(instruction << 2, 26);
	else if (bits(instruction, 27, 24) == 15) /* svc */
		arm_forget(machine, 0);
	else
		arm_run_coprocessor(machine, instruction);
}
