/* SPDX-License-Identifier: MIT */
/*
 * The operations on the emulator's state (see machine.h) that its two instruction decoders, a32.c
 * and thumb.c, share.
 */
#ifndef STACK_ARM_EFFECTS_H
#define STACK_ARM_EFFECTS_H

#include "stack/arm/machine.h"

/*
 * These two execute one instruction. The machine's pc must already point past it. is_in_block is
 * true within a Thumb IT (if-then) block.
 */
void arm_run_a32(struct arm_machine *machine, uint32_t instruction);
void arm_run_thumb(struct arm_machine *machine, uint32_t first, uint32_t second, bool is_in_block);

static inline uint32_t bits(uint32_t instruction, unsigned high, unsigned low)
{
	return instruction >> low & ((2u << (high - low)) - 1);
}

static inline bool bit(uint32_t instruction, unsigned place)
{
	return instruction >> place & 1;
}

static inline int32_t sign_extended(uint32_t number, unsigned width)
{
	return (int32_t) (number << (32 - width)) >> (32 - width);
}

static inline uint32_t rotated_right(uint32_t number, unsigned count)
{
	return number >> count | number << (-count & 31);
}

static inline bool thumb_is_wide(uint32_t first)
{
	return first >= 0xe800;
}

/* Returns four pseudo-random bits, which stand in for a result that depends on unknown data. */
unsigned arm_roll(struct arm_machine *machine);
bool arm_condition_holds(const struct arm_machine *machine, unsigned condition);

static inline void arm_change_flags_if(struct arm_machine *machine, bool changes)
{
	if (changes)
		machine->flags = arm_roll(machine);
}

/* Marks a register's value as unknown. If the register is pc, the machine is stuck. */
void arm_forget(struct arm_machine *machine, unsigned reg);

/* Sets register to = register from + addend. If the destination is pc, this is a jump. */
void arm_add(struct arm_machine *machine, unsigned to, unsigned from, int32_t addend);

/* A load or a store of one register or two. */
struct arm_transfer {
	uint8_t base;
	uint8_t count;
	uint8_t registers[2];
	bool is_load;
	bool is_of_words;
	bool has_known_offset;
	bool adds_first;
	bool writes_back;
	int32_t offset;
};

void arm_transfer(struct arm_machine *machine, const struct arm_transfer *transfer);

/*
 * These instructions have the same encoding in ARM and in Thumb, once the two halfwords of a Thumb
 * instruction are joined.
 */
void arm_transfer_many(struct arm_machine *machine, uint32_t instruction);
void arm_run_coprocessor(struct arm_machine *machine, uint32_t instruction);
void arm_transfer_vectors(struct arm_machine *machine, uint32_t instruction);

#endif
