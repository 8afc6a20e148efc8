/* SPDX-License-Identifier: MIT */
#include "tool/record/attach/processor.h"

#ifdef __aarch64__

#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>

#include "common/base/compiler.h"
#include "tool/base/system/proc_files.h"
#include "tool/base/util/strings.h"

#define HAS_GUARDED_CONTROL_STACKS (1UL << 32)

enum {
	PAGE_BITS_OF_ADRP = 12,
	REGISTER_MASK = 0x1f,
};

static bool is_adrp(uint32_t instruction)
{
	return (instruction & 0x9f000000) == 0x90000000;
}

/* The instruction has a signed number of pages, in 19 upper bits and two lower ones. */
static uintptr_t page_of_adrp(uint32_t instruction, uintptr_t address)
{
	const intptr_t upper = (int32_t) (instruction << 8) >> 13, lower = instruction >> 29 & 3;

	return ((address >> PAGE_BITS_OF_ADRP) + upper * 4 + lower) << PAGE_BITS_OF_ADRP;
}

static bool is_load_from(uint32_t instruction, unsigned base)
{
	return (instruction & 0xffc00000) == 0xf9400000 &&
	       (instruction >> 5 & REGISTER_MASK) == base;
}

static uintptr_t offset_of_load(uint32_t instruction)
{
	return (instruction >> 10 & 0xfff) * sizeof(uintptr_t);
}

/* __errno_location loads the offset from libc's GOT: adrp xN, PAGE; ldr xM, [xN, OFFSET] */
intptr_t processor_find_errno(pid_t pid, uintptr_t errno_location)
{
	uint32_t code[12];
	size_t first = 0;
	intptr_t offset;

	if (!proc_read_memory(pid, errno_location, code, sizeof(code)))
		return 0;
	while (first < ARRAY_SIZE(code) && !is_adrp(code[first]))
		first++;
	for (size_t i = first + 1; i < ARRAY_SIZE(code); i++) {
		uintptr_t slot;

		if (!is_load_from(code[i], code[first] & REGISTER_MASK))
			continue;
		slot = page_of_adrp(code[first], errno_location + first * sizeof(*code)) +
		       offset_of_load(code[i]);
		return proc_read_memory(pid, slot, &offset, sizeof(offset)) && offset > 0 ? offset
											  : 0;
	}
	return 0;
}

/* Only smaps shows a shadow stack, and it is slow to read, so first check the hardware. */
bool processor_has_shadow_stack(pid_t pid)
{
	FILE *mappings = getauxval(AT_HWCAP) & HAS_GUARDED_CONTROL_STACKS
				 ? fopen(proc_path(pid, "smaps").text, "re")
				 : NULL;
	struct proc_text line;
	bool has = false;

	if (!mappings)
		return false;
	while (!has && fgets(line.text, sizeof(line.text), mappings))
		has = string_starts_with(line.text, "VmFlags:") && strstr(line.text, " ss ");
	fclose(mappings);
	return has;
}

#endif
