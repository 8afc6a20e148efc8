/* SPDX-License-Identifier: MIT */
#include "stack/arm/literals.h"

#include <sys/param.h>

#include "stack/arm/effects.h"

enum {
	LITERAL_REACH = 4100, /* how far a pc-relative load can be from its constant, in bytes */
};

/*
 * Whether two halfwords can form one wide Thumb instruction. This rejects the case where the first
 * is the end of an ARM function, and the second is the push that begins a Thumb function.
 */
static bool can_pair(uint32_t first, uint32_t second)
{
	if ((first & 0xfe40) == 0xe800) /* a register list never includes sp */
		return !bit(second, ARM_SP);
	return (first & 0xfe00) != 0xea00 || !bit(second, 15);
}

/*
 * Whether the halfword at the address seems to be the second half of a wide instruction. This
 * counts back to a halfword that cannot begin a wide instruction, and so must end an instruction.
 */
static bool seems_second_half(struct cfi_span code, uintptr_t address)
{
	bool is_second = false;

	if (!can_pair(arm_code_half(code, address - 2), arm_code_half(code, address)))
		return false;
	for (unsigned distance = 2;
	     distance < 64 && thumb_is_wide(arm_code_half(code, address - distance)); distance += 2)
		is_second = !is_second;
	return is_second;
}

/* Whether the instruction loads a constant that the address is in. */
static bool loads_from(struct cfi_span code, uintptr_t instruction, uintptr_t address)
{
	const uint32_t first = arm_code_half(code, instruction);
	const uintptr_t distance = address - ((instruction + 4) & -(uintptr_t) ARM_WORD);
	uint32_t second;

	if (first >> 11 == 9) /* ldr */
		return distance / ARM_WORD == bits(first, 7, 0);
	if (first != 0xf8df && (first & 0xffbf) != 0xed9f)
		return false;
	second = arm_code_half(code, instruction + 2);
	if (first == 0xf8df) /* ldr.w */
		return distance - bits(second, 11, 0) < ARM_WORD;
	return distance / ARM_WORD - bits(second, 7, 0) <= bit(second, 8); /* vldr */
}

/* The nearest instruction before "after" that seems to load from the address, or 0. */
static uintptr_t find_load(struct cfi_span code, uintptr_t address, uintptr_t after)
{
	const uintptr_t reach = MIN(LITERAL_REACH, address - code.start);

	for (uintptr_t distance = address - after + 2; distance <= reach; distance += 2) {
		if (loads_from(code, address - distance, address) &&
		    !seems_second_half(code, address - distance))
			return address - distance;
	}
	return 0;
}

/*
 * Whether some instruction loads a constant from the address. Another constant can look like such a
 * load, so a load counts only if nothing seems to load from its own address.
 */
static bool is_literal(struct cfi_span code, uintptr_t address)
{
	for (uintptr_t load = address; (load = find_load(code, address, load));) {
		if (!find_load(code, load, load))
			return true;
	}
	return false;
}

bool arm_is_instruction(struct cfi_span code, uintptr_t address)
{
	if (!(address & 1))
		return true;
	address--;
	return (!seems_second_half(code, address) || is_literal(code, address - 2)) &&
	       !is_literal(code, address);
}
