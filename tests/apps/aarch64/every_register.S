/* See every_register.c. These sign their return addresses, and have landing pads for BTI. */
	.arch armv8.2-a+sve

	.macro each_general operation
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28
	\operation x\n, [x30, 8 * \n]
	.endr
	.endm

	.macro each_vector operation, are_scalable
	add x1, x30, 240
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	.if \are_scalable
	\operation z\n, [x1, \n, mul vl]
	.else
	\operation q\n, [x1, 16 * \n]
	.endif
	.endr
	.if \are_scalable
	add x1, x1, 32 * 256
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	\operation p\n, [x1, \n, mul vl]
	.endr
	.endif
	.endm

	.macro each_preserved operation
	.irp n, 19,20,21,22,23,24,25,26,27,28
	\operation x\n, [sp, 8 * (\n - 15)]
	.endr
	.irp n, 8,9,10,11,12,13,14,15
	\operation d\n, [sp, 8 * (\n + 6)]
	.endr
	.endm

	.macro count_down
	mov x30, 20 << 20
1:	sub x30, x30, 1
	cbnz x30, 1b
	.endm

	.macro function name, are_scalable, work:vararg
	.globl \name
	.type \name, %function
\name:
	.cfi_startproc
	hint 25 /* paciasp */
	.cfi_negate_ra_state
	stp x29, x30, [sp, -176]!
	.cfi_def_cfa_offset 176
	.cfi_rel_offset x29, 0
	.cfi_rel_offset x30, 8
	str x0, [sp, 16]
	each_preserved str
	mov x30, x0
	each_vector ldr, \are_scalable
	ldr x1, [x30, 232]
	msr nzcv, x1
	each_general ldr
	\work
	ldr x30, [sp, 16]
	each_general str
	mrs x1, nzcv
	str x1, [x30, 232]
	each_vector str, \are_scalable
	each_preserved ldr
	ldp x29, x30, [sp], 176
	.cfi_def_cfa_offset 0
	.cfi_restore x29
	.cfi_restore x30
	hint 29 /* autiasp */
	.cfi_negate_ra_state
	ret
	.cfi_endproc
	.size \name, . - \name
	.endm

	.text
	.balign 4
	function compute_with_plain_vectors, 0, count_down
	function compute_with_scalable_vectors, 1, count_down
	function make_system_call, 0, svc 0

	.section .note.GNU-stack, "", %progbits
