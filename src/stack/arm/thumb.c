/* SPDX-License-Identifier: MIT */
/*
 * Decodes Thumb instructions for the emulator in machine.h. The code follows the tables in chapter
 * A6 of the ARMv7-A Architecture Reference Manual. A narrow instruction has 16 bits, and a wide one
 * has 32.
 */
#include "stack/arm/effects.h"

/* The wide encodings of push, pop, stm and ldm, to which the narrow forms are converted. */
#define WIDE_PUSH 0xe92d0000u
#define WIDE_POP 0xe8bd0000u
#define WIDE_STORE_MANY 0xe8a00000u
#define WIDE_LOAD_MANY 0xe8900000u

/* A branch is relative to its own address plus 4. pc has already advanced by 2. */
static void branch_narrow(struct arm_machine *machine, int32_t distance)
{
	machine->pc += 2 + distance;
}

static void shift_add_or_move(struct arm_machine *machine, uint32_t half, bool is_in_block)
{
	const unsigned operation = bits(half, 13, 11), high = bits(half, 10, 8);
	const int32_t small = (int32_t) bits(half, 8, 6), large = (int32_t) bits(half, 7, 0);

	arm_change_flags_if(machine, !is_in_block || operation == 5);
	if (operation == 3 && bit(half, 10))
		arm_add(machine, bits(half, 2, 0), bits(half, 5, 3), bit(half, 9) ? -small : small);
	else if (operation <= 3)
		arm_forget(machine, bits(half, 2, 0));
	else if (operation == 4)
		arm_forget(machine, high);
	else if (operation != 5)
		arm_add(machine, high, high, operation == 6 ? large : -large);
}

static void process_low_registers(struct arm_machine *machine, uint32_t half, bool is_in_block)
{
	const unsigned operation = bits(half, 9, 6);
	const bool compares = operation == 8 || operation == 10 || operation == 11;

	arm_change_flags_if(machine, !is_in_block || compares);
	if (!compares)
		arm_forget(machine, bits(half, 2, 0));
}

static void process_any_registers(struct arm_machine *machine, uint32_t half)
{
	const unsigned to = bit(half, 7) << 3 | bits(half, 2, 0), from = bits(half, 6, 3);
	const unsigned operation = bits(half, 9, 8);

	if (operation == 0) { /* add */
		arm_forget(machine, to);
	} else if (operation == 1) { /* cmp */
		arm_change_flags_if(machine, true);
	} else if (operation == 2) { /* mov */
		arm_add(machine, to, from, 0);
	} else if (bit(half, 7)) { /* blx */
		machine->outcome = ARM_CALLS;
	} else if (from == ARM_PC) { /* bx pc, which leads into the PLT */
		branch_narrow(machine, 0);
		machine->is_thumb = false;
	} else {
		arm_add(machine, ARM_PC, from, 0);
	}
}

static void run_miscellaneous(struct arm_machine *machine, uint32_t half)
{
	const unsigned operation = bits(half, 11, 8), list = bits(half, 7, 0);
	const int32_t size = (int32_t) bits(half, 6, 0) * ARM_WORD;

	if (operation == 0) {
		arm_add(machine, ARM_SP, ARM_SP, bit(half, 7) ? -size : size);
	} else if ((operation & 5) == 1) { /* cbz and cbnz */
		if (arm_roll(machine) % 2)
			branch_narrow(machine,
				      (int32_t) (bit(half, 9) << 6 | bits(half, 7, 3) << 1));
	} else if (operation == 2 || operation == 10) { /* extensions and reversals */
		arm_forget(machine, bits(half, 2, 0));
	} else if (operation == 4 || operation == 5) {
		arm_transfer_many(machine, WIDE_PUSH | bit(half, 8) << ARM_LR | list);
	} else if (operation == 12 || operation == 13) {
		arm_transfer_many(machine, WIDE_POP | bit(half, 8) << ARM_PC | list);
	} else if (operation != 15) {
		machine->outcome = ARM_STUCK;
	} else if (bits(half, 3, 0)) { /* the IT instruction; with a mask of 0, a hint */
		machine->if_then = list;
	}
}

static void branch_or_trap(struct arm_machine *machine, uint32_t half)
{
	const unsigned condition = bits(half, 11, 8);

	if (condition == 14) /* udf */
		machine->outcome = ARM_STUCK;
	else if (condition == 15) /* svc */
		arm_forget(machine, 0);
	else if (arm_condition_holds(machine, condition))
		branch_narrow(machine, sign_extended(half << 1, 9));
}

static void transfer_at_sp(struct arm_machine *machine, uint32_t half)
{
	arm_transfer(machine, &(struct arm_transfer){
				      .base = ARM_SP,
				      .count = 1,
				      .registers = { bits(half, 10, 8) },
				      .is_load = bit(half, 11),
				      .is_of_words = true,
				      .has_known_offset = true,
				      .adds_first = true,
				      .offset = (int32_t) bits(half, 7, 0) * ARM_WORD,
			      });
}

static void run_narrow(struct arm_machine *machine, uint32_t half, bool is_in_block)
{
	const unsigned high = bits(half, 10, 8), low_byte = bits(half, 7, 0);

	switch (half >> 8) {
	case 0x00 ... 0x3f:
		shift_add_or_move(machine, half, is_in_block);
		break;
	case 0x40 ... 0x43:
		process_low_registers(machine, half, is_in_block);
		break;
	case 0x44 ... 0x47:
		process_any_registers(machine, half);
		break;
	case 0x48 ... 0x4f: /* ldr of a literal */
	case 0xa0 ... 0xa7: /* adr */
		arm_forget(machine, high);
		break;
	case 0x56 ... 0x5f: /* the loads */
	case 0x68 ... 0x6f:
	case 0x78 ... 0x7f:
	case 0x88 ... 0x8f:
		arm_forget(machine, bits(half, 2, 0));
		break;
	case 0x90 ... 0x9f:
		transfer_at_sp(machine, half);
		break;
	case 0xa8 ... 0xaf:
		arm_add(machine, high, ARM_SP, (int32_t) low_byte * ARM_WORD);
		break;
	case 0xb0 ... 0xbf:
		run_miscellaneous(machine, half);
		break;
	case 0xc0 ... 0xc7:
		arm_transfer_many(machine, WIDE_STORE_MANY | high << 16 | low_byte);
		break;
	case 0xc8 ... 0xcf:
		arm_transfer_many(machine, WIDE_LOAD_MANY | !bit(low_byte, high) << 21 |
						   high << 16 | low_byte);
		break;
	case 0xd0 ... 0xdf:
		branch_or_trap(machine, half);
		break;
	case 0xe0 ... 0xe7:
		branch_narrow(machine, sign_extended(half << 1, 12));
		break;
	default: /* the other stores */
		break;
	}
}

/* In a wide instruction, a destination of pc means that there is no result. */
static void forget_unless_pc(struct arm_machine *machine, unsigned reg)
{
	if (reg != ARM_PC)
		arm_forget(machine, reg);
}

static void transfer_pair(struct arm_machine *machine, uint32_t instruction)
{
	const int32_t distance = (int32_t) bits(instruction, 7, 0) * ARM_WORD;

	arm_transfer(machine,
		     &(struct arm_transfer){
			     .base = bits(instruction, 19, 16),
			     .count = 2,
			     .registers = { bits(instruction, 15, 12), bits(instruction, 11, 8) },
			     .is_load = bit(instruction, 20),
			     .is_of_words = true,
			     .has_known_offset = true,
			     .adds_first = bit(instruction, 24),
			     .writes_back = bit(instruction, 21),
			     .offset = bit(instruction, 23) ? distance : -distance,
		     });
}

static void synchronize_or_switch(struct arm_machine *machine, uint32_t instruction)
{
	if ((instruction & 0xffffffe0) == 0xe8dff000) { /* tbb and tbh: take the first case */
		const uint32_t entry = arm_code_half(machine->code, machine->pc);

		machine->pc += 2 * (uintptr_t) (bit(instruction, 4) ? entry : bits(entry, 7, 0));
	} else if (bit(instruction, 20)) {
		arm_forget(machine, bits(instruction, 15, 12));
		forget_unless_pc(machine, bits(instruction, 11, 8));
	} else {
		forget_unless_pc(machine, bit(instruction, 23) ? bits(instruction, 3, 0)
							       : bits(instruction, 11, 8));
	}
}

static void transfer_one(struct arm_machine *machine, uint32_t instruction)
{
	const unsigned base = bits(instruction, 19, 16);
	const bool is_far = bit(instruction, 23) || base == ARM_PC;
	const int32_t near = (int32_t) bits(instruction, 7, 0);
	const struct arm_transfer transfer = {
		.base = base,
		.count = 1,
		.registers = { bits(instruction, 15, 12) },
		.is_load = bit(instruction, 20),
		.is_of_words = bits(instruction, 22, 21) == 2,
		.has_known_offset = is_far || bit(instruction, 11),
		.adds_first = is_far || !bit(instruction, 11) || bit(instruction, 10),
		.writes_back = !is_far && bit(instruction, 11) && bit(instruction, 8),
		.offset = is_far ? (int32_t) bits(instruction, 11, 0)
				 : (bit(instruction, 9) ? near : -near),
	};

	if (bit(instruction, 24) && !transfer.is_load)
		arm_transfer_vectors(machine, instruction);
	else if (transfer.is_of_words ||
		 transfer.registers[0] != ARM_PC) /* otherwise it is a prefetch */
		arm_transfer(machine, &transfer);
}

static uint32_t expanded_constant(uint32_t field)
{
	static const uint32_t spreads[] = { 1, 0x00010001, 0x01000100, 0x01010101 };

	if (!bits(field, 11, 10))
		return bits(field, 7, 0) * spreads[bits(field, 9, 8)];
	return rotated_right(0x80 | bits(field, 6, 0), bits(field, 11, 7));
}

static void process_constant(struct arm_machine *machine, uint32_t instruction)
{
	const unsigned from = bits(instruction, 19, 16), to = bits(instruction, 11, 8);
	const uint32_t field = bit(instruction, 26) << 11 | bits(instruction, 14, 12) << 8 |
			       bits(instruction, 7, 0);
	const bool is_plain = bit(instruction, 25);
	const uint32_t constant = is_plain ? field : expanded_constant(field);
	const unsigned operation = bits(instruction, 24, 21);

	arm_change_flags_if(machine, bit(instruction, 20));
	if (to == ARM_PC)
		return;
	if (operation == (is_plain ? 0 : 8))
		arm_add(machine, to, from, (int32_t) constant);
	else if (operation == (is_plain ? 5 : 13))
		arm_add(machine, to, from, (int32_t) -constant);
	else
		arm_forget(machine, to);
}

static void branch_or_control(struct arm_machine *machine, uint32_t instruction)
{
	const uint32_t sign = bit(instruction, 26), low = bits(instruction, 10, 0) << 1;
	const uint32_t j1 = bit(instruction, 13), j2 = bit(instruction, 11);
	const unsigned condition = bits(instruction, 25, 22);

	if (bit(instruction, 14)) { /* bl and blx */
		machine->outcome = ARM_CALLS;
	} else if (bit(instruction, 12)) {
		machine->pc += sign_extended(sign << 24 | (j1 == sign) << 23 | (j2 == sign) << 22 |
						     bits(instruction, 25, 16) << 12 | low,
					     25);
	} else if (condition < ARM_ALWAYS) {
		if (arm_condition_holds(machine, condition))
			machine->pc += sign_extended(sign << 20 | j2 << 19 | j1 << 18 |
							     bits(instruction, 21, 16) << 12 | low,
						     21);
	} else if (sign) { /* udf */
		machine->outcome = ARM_STUCK;
	} else if (bits(instruction, 25, 21) == 0x1f) { /* mrs */
		arm_forget(machine, bits(instruction, 11, 8));
	}
}

static void run_wide(struct arm_machine *machine, uint32_t instruction)
{
	const unsigned to = bits(instruction, 11, 8);

	switch (instruction >> 24) {
	case 0xe8 ... 0xe9:
		if (!bit(instruction, 22))
			arm_transfer_many(machine, instruction);
		else if (bit(instruction, 24) || bit(instruction, 21))
			transfer_pair(machine, instruction);
		else
			synchronize_or_switch(machine, instruction);
		break;
	case 0xea ... 0xeb:
		arm_change_flags_if(machine, bit(instruction, 20));
		if ((instruction & 0xffeff0f0) == 0xea4f0000) /* mov */
			arm_add(machine, to, bits(instruction, 3, 0), 0);
		else
			forget_unless_pc(machine, to);
		break;
	case 0xf0 ... 0xf7:
		if (bit(instruction, 15))
			branch_or_control(machine, instruction);
		else
			process_constant(machine, instruction);
		break;
	case 0xf8 ... 0xf9:
		transfer_one(machine, instruction);
		break;
	case 0xfa:
		arm_change_flags_if(machine, bit(instruction, 20) && !bits(instruction, 7, 4));
		arm_forget(machine, to);
		break;
	case 0xfb: /* multiplications, of which the long ones have two results */
		arm_forget(machine, to);
		if (bit(instruction, 23))
			forget_unless_pc(machine, bits(instruction, 15, 12));
		break;
	default:
		arm_run_coprocessor(machine, instruction);
		break;
	}
}

void arm_run_thumb(struct arm_machine *machine, uint32_t first, uint32_t second, bool is_in_block)
{
	if (thumb_is_wide(first))
		run_wide(machine, first << 16 | second);
	else
		run_narrow(machine, first, is_in_block);
}
