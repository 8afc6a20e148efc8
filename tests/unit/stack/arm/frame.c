/* SPDX-License-Identifier: MIT */
/* Unwind tables and code that compilers seldom emit. tests/e2e/armhf covers the usual ones. */
#include "stack/arm/frame.h"

#include <string.h>

#include "../../unit.h"
#include "common/base/compiler.h"
#include "stack/arm/exidx.h"

enum {
	THUMB = 1,
	ZERO_FLAG = 1 << 30,
	/* The CPSR at the last instruction of an IT block, if its condition is eq. */
	LAST_IF_EQUAL = 2 << 10,
};

#define POP_R4_LR 0x80a8b0b0u
#define CALL 0x4798 /* blx r3 */

static struct {
	uint16_t code[32];
	uint32_t index[2];
	uint32_t description[4];
} image;

/* Builds a module whose .ARM.exidx has one entry, for the start of the code. */
static struct arm_module module_of(uint32_t description, const uint16_t *code, size_t size)
{
	const uintptr_t start = (uintptr_t) image.code;

	memcpy(image.code, code, size);
	image.index[0] = (uint32_t) - sizeof(image.code) & INT32_MAX;
	image.index[1] = description;
	return (struct arm_module){ .code = { start, start + size },
				    .index = cursor_over(image.index, sizeof(image.index)),
				    .descriptions = { start, start + sizeof(image) } };
}

#define MODULE(description, ...) \
	module_of(description, (uint16_t[]){ __VA_ARGS__ }, sizeof((uint16_t[]){ __VA_ARGS__ }))

static uintptr_t at(unsigned half)
{
	return (uintptr_t) &image.code[half];
}

static void assert_frame(const struct arm_frame *frame, int size, unsigned return_depth)
{
	ck_assert_uint_eq(frame->cfa_register, ARM_SP);
	ck_assert_int_eq(frame->cfa_offset, size);
	ck_assert_uint_eq(frame->depths[ARM_SAVED_RETURN_ADDRESS], return_depth);
}

/*
 * Unwind instructions, and the size of the frame that they describe. 0 means that they must be
 * rejected.
 */
static const struct {
	uint32_t words[4];
	int size;
} descriptions[] = {
	{ { 0x8002a8b0 }, 12 + 8 },			     /* vsp += 12; pop {r4, lr} */
	{ { 0x800240ab }, 12 - 4 + 20 },		     /* and vsp -= 4; pop {r4-r7, lr} */
	{ { 0x80848fb0 }, 24 },				     /* pop {r4-r7, r11, lr} */
	{ { 0x80a8b10c }, 8 + 8 },			     /* pop {r4, lr}; pop {r2, r3} */
	{ { 0x8101b281, 0x01a8b0b0 }, 0x204 + 129 * 4 + 8 }, /* a long jump, over two words */
	{ { 0x80c982a8 }, 24 + 8 },			     /* vpop {d8-d10} */
	{ { 0x80d1b9a8 }, 16 + 20 + 8 },		     /* vpop {d8-d9}; fldmfdx {d8-d9} */
	{ { 0x100, 0x01000102, 0x03a8b0b0 }, 40 + 8 },	     /* after a personality routine */
	{ { 0x808000b0 }, 0 },				     /* refuses to unwind */
	{ { 0x808200b0 }, 0 },				     /* pop {sp} */
	{ { 0x80b4a8b0 }, 0 },				     /* spare */
	{ { 0x83a8b0b0 }, 0 },				     /* an unknown model */
	{ { 0x8104a8b0 }, 0 },				     /* longer than the section */
	{ { 0x80000084 }, 0 },				     /* ends within an instruction */
};

START_TEST(each_instruction_of_a_table)
{
	const struct arm_module module = MODULE(sizeof(uint32_t), 0);
	struct arm_machine machine;
	bool is_read;

	memcpy(image.description, descriptions[_i].words, sizeof(image.description));
	arm_machine_init(&machine, module.code, at(0), 0, 0);
	is_read = exidx_unwind(exidx_find(module.index, at(0)).description, module.descriptions,
			       &machine);
	ck_assert_int_eq(is_read ? machine.registers[ARM_SP].offset : 0, descriptions[_i].size);
}

START_TEST(an_entry_does_not_cover_the_function_after_its_own)
{
	const struct arm_module module =
		MODULE(POP_R4_LR, 0xb510, CALL, 0xbd10,	      /* push {r4, lr}; pop {r4, pc} */
		       0xb510, 0xb084, CALL, 0xb004, 0xbd10); /* the same with 16 bytes more */
	struct arm_frame frame;

	ck_assert_int_eq(arm_frame_at_call(&module, at(2) + THUMB, &frame), ARM_CERTAIN);
	assert_frame(&frame, 8, 1);
	ck_assert_int_eq(arm_frame_at_call(&module, at(6) + THUMB, &frame), ARM_DEDUCED);
	assert_frame(&frame, 24, 1);
}

START_TEST(a_constant_is_not_taken_for_a_prologue)
{
	const struct arm_module module =
		MODULE(POP_R4_LR, 0xb510, 0x4801, /* push {r4, lr}; ldr r0, [pc, #4] */
		       0xe002, 0xbf00, 0xb500, 0, /* b over what looks like push {lr} */
		       CALL, 0xdefe);		  /* It never returns. */
	struct arm_frame frame;

	ck_assert_int_eq(arm_frame_at_call(&module, at(7) + THUMB, &frame), ARM_CERTAIN);
	assert_frame(&frame, 8, 1);
}

START_TEST(a_conditional_return_goes_by_the_flags)
{
	const struct arm_module module =
		MODULE(POP_R4_LR, 0xb510, 0xbf04,	/* push {r4, lr}; itt eq */
		       0xe8bd, 0x4010, 0x4770, 0xbd10); /* popeq {r4, lr}; bxeq lr; pop {r4, pc} */
	const uint32_t status = ARM_STATUS_THUMB | LAST_IF_EQUAL;
	struct arm_frame frame;

	ck_assert_int_eq(arm_frame_at_instruction(&module, at(4), status, &frame), ARM_CERTAIN);
	assert_frame(&frame, 8, 1);
	ck_assert_int_eq(arm_frame_at_instruction(&module, at(4), status | ZERO_FLAG, &frame),
			 ARM_CERTAIN);
	assert_frame(&frame, 0, 0);
}

START_TEST(a_jump_to_an_unknown_place_is_no_return)
{
	/* push {r4, lr}; ldr r3, [sp]; bx r3. And a loop with no way out. */
	const struct arm_module module = MODULE(POP_R4_LR, 0xb510, 0x9b00, 0x4718, 0xe7fe);
	struct arm_frame frame;

	for (unsigned half = 1; half < 4; half++)
		ck_assert(!arm_frame_at_instruction(&module, at(half), ARM_STATUS_THUMB, &frame));
}

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, each_instruction_of_a_table, 0, ARRAY_SIZE(descriptions));
	tcase_add_test(tests, an_entry_does_not_cover_the_function_after_its_own);
	tcase_add_test(tests, a_constant_is_not_taken_for_a_prologue);
	tcase_add_test(tests, a_conditional_return_goes_by_the_flags);
	tcase_add_test(tests, a_jump_to_an_unknown_place_is_no_return);
}
