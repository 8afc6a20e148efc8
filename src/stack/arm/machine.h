/* SPDX-License-Identifier: MIT */
/*
 * A symbolic emulator of 32-bit ARM, which runs code without its data. It tracks each register only
 * in terms of the initial registers, for example "the initial sp - 16". That is enough to find
 * where a function saves its return address. Branches that depend on data are taken at random.
 *
 * The emulator reads no memory outside the code that it is given, and any bytes are safe to run.
 */
#ifndef STACK_ARM_MACHINE_H
#define STACK_ARM_MACHINE_H

#include "stack/cfi/cfi.h"

enum {
	ARM_THUMB_FP = 7,
	ARM_FP = 11,
	ARM_IP = 12,
	ARM_SP = 13,
	ARM_LR = 14,
	ARM_PC = 15,
	ARM_REGISTERS = 16,
	ARM_WORD = 4,
	ARM_ALWAYS = 14, /* the condition of an unconditional instruction */
	ARM_STATUS_THUMB = 1 << 5,
	ARM_OFFSET_BITS = 26,
	ARM_MAX_STORES = 10,
};

enum arm_value_kind {
	ARM_UNKNOWN,
	ARM_SUM,    /* the initial value of reg, plus offset */
	ARM_LOADED, /* the initial contents of memory at that sum */
};

struct arm_value {
	signed offset : ARM_OFFSET_BITS;
	unsigned reg : 4;
	unsigned kind : 2;
};

enum arm_outcome {
	ARM_GOES_ON,
	ARM_CALLS, /* pc is at the call's return address */
	/* Returns to the value of registers[ARM_PC]. A tail call counts as a return. */
	ARM_RETURNS,
	ARM_STUCK, /* the next instruction is unknown or invalid */
};

struct arm_machine {
	struct cfi_span code;
	uintptr_t pc;
	bool is_thumb;
	uint8_t flags;	 /* N, Z, C and V */
	uint8_t if_then; /* the conditions of the next Thumb instructions, as in ITSTATE */
	uint8_t store_count;
	enum arm_outcome outcome;
	uint32_t dice; /* the state of arm_roll's random number generator */
	struct arm_value registers[ARM_REGISTERS];
	/* Where the return address and the frame pointers have been stored since the start. */
	struct {
		struct arm_value address;
		struct arm_value value;
	} stores[ARM_MAX_STORES];
};

/* status is the CPSR register. Each seed makes the machine take different branches. */
void arm_machine_init(struct arm_machine *machine, struct cfi_span code, uintptr_t pc,
		      uint32_t status, unsigned seed);

/* Runs one instruction. */
enum arm_outcome arm_machine_step(struct arm_machine *machine);

/* Marks the registers that a called function may change as unknown, and randomises the flags. */
void arm_machine_return_from_call(struct arm_machine *machine);

/* Returns the current symbolic value of the word at an address. */
struct arm_value arm_machine_load(const struct arm_machine *machine, struct arm_value address);

/*
 * Returns the 16 bits of code at an address. Outside the code, returns an undefined instruction,
 * which cannot be mistaken for a call or a prologue.
 */
uint32_t arm_code_half(struct cfi_span code, uintptr_t address);

static inline uint32_t arm_code_word(struct cfi_span code, uintptr_t address)
{
	return arm_code_half(code, address) | arm_code_half(code, address + 2) << 16;
}

static inline struct arm_value arm_sum(unsigned reg, int32_t offset)
{
	return (struct arm_value){ offset, reg, ARM_SUM };
}

static inline struct arm_value arm_plus(struct arm_value value, int64_t addend)
{
	const int64_t offset = value.offset + addend, limit = 1 << (ARM_OFFSET_BITS - 1);

	if (!addend)
		return value;
	if (value.kind != ARM_SUM || offset < -limit || offset >= limit)
		return (struct arm_value){ 0 };
	return arm_sum(value.reg, (int32_t) offset);
}

static inline bool arm_same(struct arm_value a, struct arm_value b)
{
	return a.kind != ARM_UNKNOWN && a.kind == b.kind && a.reg == b.reg && a.offset == b.offset;
}

#endif
