/* SPDX-License-Identifier: MIT */
/* Runs CFI instructions, keeping only the columns that a walk needs. */
#include "common/base/compiler.h"
#include "stack/arch/arch.h"
#include "stack/cfi/cfi.h"

enum {
	CFA_NOP = 0x00,
	CFA_SET_LOC = 0x01,
	CFA_ADVANCE_LOC1 = 0x02,
	CFA_ADVANCE_LOC2 = 0x03,
	CFA_ADVANCE_LOC4 = 0x04,
	CFA_OFFSET_EXTENDED = 0x05,
	CFA_RESTORE_EXTENDED = 0x06,
	CFA_UNDEFINED = 0x07,
	CFA_SAME_VALUE = 0x08,
	CFA_REGISTER = 0x09,
	CFA_REMEMBER_STATE = 0x0a,
	CFA_RESTORE_STATE = 0x0b,
	CFA_DEF_CFA = 0x0c,
	CFA_DEF_CFA_REGISTER = 0x0d,
	CFA_DEF_CFA_OFFSET = 0x0e,
	CFA_DEF_CFA_EXPRESSION = 0x0f,
	CFA_EXPRESSION = 0x10,
	CFA_OFFSET_EXTENDED_SF = 0x11,
	CFA_DEF_CFA_SF = 0x12,
	CFA_DEF_CFA_OFFSET_SF = 0x13,
	CFA_VAL_OFFSET = 0x14,
	CFA_VAL_OFFSET_SF = 0x15,
	CFA_VAL_EXPRESSION = 0x16,
	CFA_NEGATE_RA_STATE_WITH_PC = 0x2c,
	CFA_NEGATE_RA_STATE = 0x2d,
	CFA_GNU_ARGS_SIZE = 0x2e,
	CFA_GNU_NEGATIVE_OFFSET_EXTENDED = 0x2f,
	/* These carry an operand in their low six bits. */
	CFA_ADVANCE_LOC = 0x40,
	CFA_OFFSET = 0x80,
	CFA_RESTORE = 0xc0,
	OPERAND_MASK = 0x3f,
};

/*
 * The deepest nesting of DW_CFA_remember_state. Compilers use only one level, and a small limit
 * keeps struct machine small enough for a signal handler's stack.
 */
enum {
	MAX_REMEMBERED = 3
};

struct state {
	struct cfi_row row;
	/*
	 * The CFA's last plain offset. It is kept while an expression defines the CFA, because
	 * hand-written assembly may return to it with DW_CFA_def_cfa_register.
	 */
	int32_t plain_offset;
	bool has_expression;
};

struct machine {
	const struct cfi_function *function;
	struct cursor code;
	uintptr_t location;
	uintptr_t pc;
	uint16_t registers[CFI_COLUMNS];
	uint8_t remembered_count;
	bool saves_exception_register;
	struct state state;
	struct cfi_location initial[CFI_COLUMNS];
	struct state remembered[MAX_REMEMBERED];
};

static void save(struct machine *machine, uint64_t column, enum cfi_place place, uint64_t reg,
		 uint64_t offset)
{
	if (!cfi_fits_offset(offset) || reg > UINT16_MAX)
		place = CFI_UNSUPPORTED;
	for (int i = 0; i < CFI_COLUMNS; i++) {
		if (machine->registers[i] == column)
			machine->state.row.saved[i] =
				(struct cfi_location){ (int32_t) offset, reg, place, false };
	}
}

static void save_at_cfa(struct machine *machine, uint64_t column, uint64_t factored_offset)
{
	/* Only a function that passes an exception to its handler saves register 0. */
	machine->saves_exception_register |= column == 0;
	save(machine, column, CFI_AT_CFA, 0, factored_offset * machine->function->data_alignment);
}

static void restore(struct machine *machine, uint64_t column)
{
	for (int i = 0; i < CFI_COLUMNS; i++) {
		if (machine->registers[i] == column)
			machine->state.row.saved[i] = machine->initial[i];
	}
}

static void define_cfa(struct machine *machine, uint64_t reg, uint64_t offset)
{
	if (!cfi_fits_offset(offset) || reg > UINT16_MAX)
		cursor_fail(&machine->code);
	machine->state.row.cfa =
		(struct cfi_value){ .offset = (int32_t) offset, .reg = reg, .is_known = true };
	machine->state.plain_offset = (int32_t) offset;
	machine->state.has_expression = false;
}

static void define_cfa_offset(struct machine *machine, uint64_t offset)
{
	if (machine->state.has_expression || !machine->state.row.cfa.is_known)
		machine->state.plain_offset = (int32_t) offset;
	else
		define_cfa(machine, machine->state.row.cfa.reg, offset);
}

static struct cfi_value read_expression(struct machine *machine)
{
	return cfi_reduce_expression(cursor_take(&machine->code, cursor_uleb(&machine->code)),
				     machine->pc);
}

/* Instructions whose first operand is a register. */
static void run_on_register(struct machine *machine, uint8_t opcode, uint64_t column)
{
	struct cursor *code = &machine->code;
	struct cfi_value address;

	switch (opcode) {
	case CFA_OFFSET_EXTENDED:
		save_at_cfa(machine, column, cursor_uleb(code));
		break;
	case CFA_OFFSET_EXTENDED_SF:
		save_at_cfa(machine, column, cursor_sleb(code));
		break;
	case CFA_GNU_NEGATIVE_OFFSET_EXTENDED:
		save_at_cfa(machine, column, -cursor_uleb(code));
		break;
	case CFA_RESTORE_EXTENDED:
		restore(machine, column);
		break;
	case CFA_UNDEFINED:
		save(machine, column, CFI_UNDEFINED, 0, 0);
		break;
	case CFA_SAME_VALUE:
		save(machine, column, CFI_UNCHANGED, 0, 0);
		break;
	case CFA_REGISTER:
		save(machine, column, CFI_IN_REGISTER, cursor_uleb(code), 0);
		break;
	case CFA_EXPRESSION:
		address = read_expression(machine);
		save(machine, column,
		     address.is_known && !address.is_loaded ? CFI_AT_REGISTER : CFI_UNSUPPORTED,
		     address.reg, address.offset);
		break;
	case CFA_VAL_OFFSET:
	case CFA_VAL_OFFSET_SF:
		/* The stack pointer is the CFA anyway. */
		if (cursor_uleb(code) != 0 || column != ARCH_SP)
			save(machine, column, CFI_UNSUPPORTED, 0, 0);
		break;
	case CFA_VAL_EXPRESSION:
		cursor_take(code, cursor_uleb(code));
		save(machine, column, CFI_UNSUPPORTED, 0, 0);
		break;
	case CFA_DEF_CFA:
		define_cfa(machine, column, cursor_uleb(code));
		break;
	case CFA_DEF_CFA_SF:
		define_cfa(machine, column, cursor_sleb(code) * machine->function->data_alignment);
		break;
	case CFA_DEF_CFA_REGISTER:
		define_cfa(machine, column, machine->state.plain_offset);
		break;
	default:
		cursor_fail(code);
	}
}

static void run_extended(struct machine *machine, uint8_t opcode)
{
	const struct cfi_function *function = machine->function;
	struct cursor *code = &machine->code;

	switch (opcode) {
	case CFA_NOP:
	/*
	 * The walker always strips pointer signatures, so it need not track whether the return
	 * address is signed.
	 */
	case CFA_NEGATE_RA_STATE:
	case CFA_NEGATE_RA_STATE_WITH_PC:
		break;
	case CFA_GNU_ARGS_SIZE:
		cursor_uleb(code);
		break;
	case CFA_SET_LOC:
		machine->location = cfi_read_pointer(code, function->pointer_encoding);
		break;
	case CFA_ADVANCE_LOC1:
		machine->location += cursor_u8(code) * function->code_alignment;
		break;
	case CFA_ADVANCE_LOC2:
		machine->location += cursor_u16(code) * function->code_alignment;
		break;
	case CFA_ADVANCE_LOC4:
		machine->location += cursor_u32(code) * function->code_alignment;
		break;
	case CFA_REMEMBER_STATE:
		if (machine->remembered_count == MAX_REMEMBERED)
			cursor_fail(code);
		else
			machine->remembered[machine->remembered_count++] = machine->state;
		break;
	case CFA_RESTORE_STATE:
		if (machine->remembered_count == 0)
			cursor_fail(code);
		else
			machine->state = machine->remembered[--machine->remembered_count];
		break;
	case CFA_DEF_CFA_OFFSET:
		define_cfa_offset(machine, cursor_uleb(code));
		break;
	case CFA_DEF_CFA_OFFSET_SF:
		define_cfa_offset(machine, cursor_sleb(code) * function->data_alignment);
		break;
	case CFA_DEF_CFA_EXPRESSION:
		machine->state.row.cfa = read_expression(machine);
		machine->state.has_expression = true;
		break;
	default:
		run_on_register(machine, opcode, cursor_uleb(code));
	}
}

static bool run(struct machine *machine, struct cursor code)
{
	machine->code = code;
	while (cursor_left(&machine->code) && machine->location <= machine->pc) {
		uint8_t opcode = cursor_u8(&machine->code);
		uint8_t operand = opcode & OPERAND_MASK;

		switch (opcode & ~OPERAND_MASK) {
		case CFA_ADVANCE_LOC:
			machine->location += operand * machine->function->code_alignment;
			break;
		case CFA_OFFSET:
			save_at_cfa(machine, operand, cursor_uleb(&machine->code));
			break;
		case CFA_RESTORE:
			restore(machine, operand);
			break;
		default:
			run_extended(machine, opcode);
		}
	}
	return !machine->code.failed;
}

bool cfi_find_row(const struct cfi_function *function, uintptr_t pc, unsigned tracked_register,
		  struct cfi_row *ret)
{
	struct machine machine = {
		.function = function,
		.location = function->start,
		.pc = pc,
		.registers = { function->return_column, tracked_register, ARCH_SP },
	};
	struct cfi_location *return_address = &ret->saved[CFI_RETURN_ADDRESS];

	if (!run(&machine, function->initial_instructions))
		return false;
	memcpy(machine.initial, machine.state.row.saved, sizeof(machine.initial));
	if (!run(&machine, function->instructions))
		return false;
	*ret = machine.state.row;
	if (return_address->place == CFI_UNCHANGED)
		*return_address = (struct cfi_location){ .reg = function->return_column,
							 .place = CFI_IN_REGISTER };
	return_address->may_be_replaced = machine.saves_exception_register;
	return true;
}
