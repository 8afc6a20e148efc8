/* SPDX-License-Identifier: MIT */
/*
 * Evaluates a DWARF expression symbolically, without the registers' values. The expressions that
 * compilers, linkers and assembly authors emit (for PLT stubs and realigned frames) all reduce to a
 * register, offsets and at most one load.
 */
#include "stack/arch/arch.h"
#include "stack/cfi/cfi.h"

enum {
	OP_DEREF = 0x06,
	OP_CONST1U = 0x08,
	OP_CONST1S = 0x09,
	OP_CONST2U = 0x0a,
	OP_CONST2S = 0x0b,
	OP_CONST4U = 0x0c,
	OP_CONST4S = 0x0d,
	OP_CONSTU = 0x10,
	OP_CONSTS = 0x11,
	OP_AND = 0x1a,
	OP_MINUS = 0x1c,
	OP_PLUS = 0x22,
	OP_PLUS_UCONST = 0x23,
	OP_SHL = 0x24,
	OP_GE = 0x2a,
	OP_LIT0 = 0x30,
	OP_BREG0 = 0x70,
	OP_RANGE = 32,
};

enum {
	MAX_TERMS = 4,
	NO_REGISTER = UINT16_MAX
};

/* number, reg + number, or *(reg + load_offset) + number. */
struct term {
	uint64_t number;
	int32_t load_offset;
	uint16_t reg;
	bool is_loaded;
};

static struct term constant(uint64_t number)
{
	return (struct term){ .number = number, .reg = NO_REGISTER };
}

/* Returns false if the opcode does not push a term. */
static bool read_term(struct cursor *code, uint8_t opcode, uintptr_t pc, struct term *ret)
{
	unsigned reg = opcode - OP_BREG0;

	if (opcode >= OP_LIT0 && opcode < OP_LIT0 + OP_RANGE)
		*ret = constant(opcode - OP_LIT0);
	else if (reg < OP_RANGE)
		*ret = reg == ARCH_PC ? constant(pc + cursor_sleb(code))
				      : (struct term){ .number = cursor_sleb(code), .reg = reg };
	else if (opcode == OP_CONST1U || opcode == OP_CONST1S)
		*ret = constant(opcode == OP_CONST1U ? cursor_u8(code) : (int8_t) cursor_u8(code));
	else if (opcode == OP_CONST2U || opcode == OP_CONST2S)
		*ret = constant(opcode == OP_CONST2U ? cursor_u16(code)
						     : (int16_t) cursor_u16(code));
	else if (opcode == OP_CONST4U || opcode == OP_CONST4S)
		*ret = constant(opcode == OP_CONST4U ? (int64_t) cursor_u32(code)
						     : (int32_t) cursor_u32(code));
	else if (opcode == OP_CONSTU || opcode == OP_CONSTS)
		*ret = constant(cursor_leb128(code, opcode == OP_CONSTS));
	else
		return false;
	return true;
}

static bool load(struct term *term)
{
	if (term->reg == NO_REGISTER || term->is_loaded || !cfi_fits_offset(term->number))
		return false;
	*term = (struct term){ .load_offset = (int32_t) term->number,
			       .reg = term->reg,
			       .is_loaded = true };
	return true;
}

static bool combine(uint8_t opcode, struct term *left, struct term right)
{
	if (right.reg != NO_REGISTER)
		return false;
	if (opcode == OP_PLUS || opcode == OP_MINUS) {
		left->number += opcode == OP_PLUS ? right.number : -right.number;
		return true;
	}
	if (opcode == OP_AND)
		left->number &= right.number;
	else if (opcode == OP_GE)
		left->number = (int64_t) left->number >= (int64_t) right.number;
	else if (opcode == OP_SHL && right.number < 64)
		left->number <<= right.number;
	else
		return false;
	return left->reg == NO_REGISTER;
}

struct cfi_value cfi_reduce_expression(struct cursor expression, uintptr_t pc)
{
	struct term terms[MAX_TERMS], top;
	unsigned count = 0;
	bool is_valid = true;

	while (is_valid && cursor_left(&expression)) {
		uint8_t opcode = cursor_u8(&expression);

		if (count < MAX_TERMS && read_term(&expression, opcode, pc, &terms[count]))
			count++;
		else if (count >= 1 && opcode == OP_DEREF)
			is_valid = load(&terms[count - 1]);
		else if (count >= 1 && opcode == OP_PLUS_UCONST)
			terms[count - 1].number += cursor_uleb(&expression);
		else if (count >= 2 && combine(opcode, &terms[count - 2], terms[count - 1]))
			count--;
		else
			is_valid = false;
	}
	if (!is_valid || expression.failed || count == 0)
		return (struct cfi_value){ 0 };
	top = terms[count - 1];
	return (struct cfi_value){
		.offset = top.is_loaded ? top.load_offset : (int32_t) top.number,
		.addend = top.is_loaded ? (int32_t) top.number : 0,
		.reg = top.reg,
		.is_loaded = top.is_loaded,
		.is_known = top.reg != NO_REGISTER && cfi_fits_offset(top.number),
	};
}
