/* SPDX-License-Identifier: MIT */
#include "stack/arm/effects.h"

static const struct arm_value unknown;

uint32_t arm_code_half(struct cfi_span code, uintptr_t address)
{
	/* udf, in Thumb code */
	const uint32_t undefined = 0xdeff;
	const volatile uint8_t *bytes = (const volatile uint8_t *) address;

	if (address < code.start || address >= code.end || code.end - address < 2)
		return undefined;
	return bytes[0] | bytes[1] << 8;
}

void arm_machine_init(struct arm_machine *machine, struct cfi_span code, uintptr_t pc,
		      uint32_t status, unsigned seed)
{
	machine->code = code;
	machine->pc = pc;
	machine->is_thumb = status & ARM_STATUS_THUMB;
	machine->flags = bits(status, 31, 28);
	machine->if_then = bits(status, 15, 10) << 2 | bits(status, 26, 25);
	machine->store_count = 0;
	machine->dice = (seed + 1) * 0x9e3779b9u;
	for (unsigned reg = 0; reg < ARM_PC; reg++)
		machine->registers[reg] = arm_sum(reg, 0);
	machine->registers[ARM_PC] = unknown;
}

unsigned arm_roll(struct arm_machine *machine)
{
	machine->dice ^= machine->dice << 13;
	machine->dice ^= machine->dice >> 17;
	machine->dice ^= machine->dice << 5;
	return machine->dice >> 28;
}

bool arm_condition_holds(const struct arm_machine *machine, unsigned condition)
{
	const bool n = bit(machine->flags, 3), z = bit(machine->flags, 2);
	const bool c = bit(machine->flags, 1), v = bit(machine->flags, 0);
	/* eq, cs, mi, vs, hi, ge and gt. Each is followed by its opposite. */
	const bool even_conditions[] = { z, c, n, v, c && !z, n == v, !z && n == v };

	return condition >= ARM_ALWAYS || even_conditions[condition / 2] != condition % 2;
}

void arm_machine_return_from_call(struct arm_machine *machine)
{
	for (unsigned reg = 0; reg < 4; reg++)
		machine->registers[reg] = unknown;
	machine->registers[ARM_IP] = machine->registers[ARM_LR] = unknown;
	arm_change_flags_if(machine, true);
}

void arm_forget(struct arm_machine *machine, unsigned reg)
{
	machine->registers[reg] = unknown;
	if (reg == ARM_PC)
		machine->outcome = ARM_STUCK;
}

static void return_by_link(struct arm_machine *machine)
{
	machine->registers[ARM_PC] = machine->registers[ARM_LR];
	machine->outcome = ARM_RETURNS;
}

/*
 * Whether lr has been restored from the stack. After that, an indirect jump is a tail call, and not
 * a jump within the function.
 */
static bool has_popped_link(const struct arm_machine *machine)
{
	const struct arm_value link = machine->registers[ARM_LR], sp = machine->registers[ARM_SP];

	return link.kind == ARM_LOADED && sp.kind == ARM_SUM && link.reg == sp.reg &&
	       link.offset < sp.offset;
}

void arm_add(struct arm_machine *machine, unsigned to, unsigned from, int32_t addend)
{
	if (to != ARM_PC)
		machine->registers[to] = arm_plus(machine->registers[from], addend);
	else if (!addend && (from == ARM_LR || has_popped_link(machine)))
		return_by_link(machine);
	else
		machine->outcome = ARM_STUCK;
}

static unsigned find_store(const struct arm_machine *machine, struct arm_value address)
{
	unsigned index = 0;

	while (index < machine->store_count && !arm_same(machine->stores[index].address, address))
		index++;
	return index;
}

struct arm_value arm_machine_load(const struct arm_machine *machine, struct arm_value address)
{
	const unsigned index = find_store(machine, address);

	if (index < machine->store_count)
		return machine->stores[index].value;
	/*
	 * Memory below the initial sp holds only what the function has stored there. We did not
	 * track this store, so the value is unknown.
	 */
	if (address.kind != ARM_SUM || (address.reg == ARM_SP && address.offset < 0))
		return unknown;
	address.kind = ARM_LOADED;
	return address;
}

static bool is_worth_storing(const struct arm_machine *machine, unsigned reg)
{
	const struct arm_value value = machine->registers[reg];

	if (value.kind == ARM_SUM)
		reg = value.offset ? ARM_SP : value.reg;
	return value.kind != ARM_UNKNOWN && (reg == ARM_LR || reg == ARM_THUMB_FP || reg == ARM_FP);
}

static void store(struct arm_machine *machine, struct arm_value address, unsigned reg)
{
	const unsigned index = find_store(machine, address);

	if (index == machine->store_count) {
		if (address.kind != ARM_SUM || !is_worth_storing(machine, reg))
			return;
		if (index == ARM_MAX_STORES) {
			machine->outcome = ARM_STUCK;
			return;
		}
		machine->store_count++;
	}
	machine->stores[index].address = address;
	machine->stores[index].value = machine->registers[reg];
}

static void move_word(struct arm_machine *machine, bool is_load, unsigned reg, unsigned base,
		      struct arm_value address)
{
	if (!is_load) {
		if (base == ARM_SP)
			store(machine, address, reg);
		return;
	}
	machine->registers[reg] = base == ARM_SP ? arm_machine_load(machine, address) : unknown;
	if (reg == ARM_PC)
		machine->outcome = base == ARM_SP ? ARM_RETURNS : ARM_STUCK;
}

void arm_transfer(struct arm_machine *machine, const struct arm_transfer *transfer)
{
	const struct arm_value before = machine->registers[transfer->base];
	const struct arm_value after =
		transfer->has_known_offset ? arm_plus(before, transfer->offset) : unknown;
	const struct arm_value address = !transfer->is_of_words ? unknown
					 : transfer->adds_first ? after
								: before;

	/* "ldr pc, [ip, #n]!" ends a PLT entry. Treat it as a tail call. */
	if (transfer->is_load && transfer->registers[0] == ARM_PC && transfer->base == ARM_IP &&
	    transfer->writes_back) {
		return_by_link(machine);
		return;
	}
	for (unsigned i = 0; i < transfer->count; i++)
		move_word(machine, transfer->is_load, transfer->registers[i], transfer->base,
			  arm_plus(address, (int64_t) i * ARM_WORD));
	if (transfer->writes_back)
		machine->registers[transfer->base] = after;
}

void arm_transfer_many(struct arm_machine *machine, uint32_t instruction)
{
	const unsigned base = bits(instruction, 19, 16);
	const bool goes_up = bit(instruction, 23), moves_first = bit(instruction, 24);
	const struct arm_value before = machine->registers[base];
	int32_t size = 0, offset;

	for (unsigned reg = 0; reg < ARM_REGISTERS; reg++)
		size += bit(instruction, reg) * ARM_WORD;
	offset = (goes_up ? 0 : -size) + (goes_up == moves_first) * ARM_WORD;
	if (bit(instruction, 21))
		machine->registers[base] = arm_plus(before, goes_up ? size : -size);
	for (unsigned reg = 0; reg < ARM_REGISTERS; reg++) {
		if (!bit(instruction, reg))
			continue;
		move_word(machine, bit(instruction, 20), reg, base, arm_plus(before, offset));
		offset += ARM_WORD;
	}
}

void arm_run_coprocessor(struct arm_machine *machine, uint32_t instruction)
{
	const unsigned base = bits(instruction, 19, 16), target = bits(instruction, 15, 12);
	const int32_t size = (int32_t) bits(instruction, 7, 0) * ARM_WORD;
	const bool is_load = bit(instruction, 20);

	if (bits(instruction, 27, 21) == 0x62) { /* to or from two core registers */
		if (is_load) {
			arm_forget(machine, base);
			arm_forget(machine, target);
		}
	} else if (bits(instruction, 27, 25) == 6) { /* to or from memory, as vpush and vpop are */
		if (bit(instruction, 21))
			arm_add(machine, base, base, bit(instruction, 23) ? size : -size);
	} else if (!bit(instruction, 24) && bit(instruction, 4) && is_load) {
		arm_change_flags_if(machine, target == ARM_PC);
		if (target != ARM_PC)
			arm_forget(machine, target);
	}
}

void arm_transfer_vectors(struct arm_machine *machine, uint32_t instruction)
{
	if (bits(instruction, 3, 0) != ARM_PC)
		arm_forget(machine, bits(instruction, 19, 16));
}

static void step_thumb(struct arm_machine *machine)
{
	const uint32_t first = arm_code_half(machine->code, machine->pc);
	const uint32_t second = arm_code_half(machine->code, machine->pc + 2);
	const unsigned block = machine->if_then;
	const bool is_in_block = bits(block, 3, 0);

	machine->pc += thumb_is_wide(first) ? 4 : 2;
	machine->if_then = bits(block, 2, 0) ? (block & 0xe0) | (block << 1 & 0x1f) : 0;
	if (!is_in_block || arm_condition_holds(machine, block >> 4))
		arm_run_thumb(machine, first, second, is_in_block);
}

static void step_a32(struct arm_machine *machine)
{
	const uint32_t instruction = arm_code_word(machine->code, machine->pc);

	machine->pc += 4;
	if (arm_condition_holds(machine, instruction >> 28))
		arm_run_a32(machine, instruction);
}

enum arm_outcome arm_machine_step(struct arm_machine *machine)
{
	if (machine->pc < machine->code.start || machine->pc >= machine->code.end)
		return ARM_STUCK;
	machine->outcome = ARM_GOES_ON;
	if (machine->is_thumb)
		step_thumb(machine);
	else
		step_a32(machine);
	return machine->outcome;
}
