/* See odd_frames.h. */
	.macro function name
	.globl \name
	.type \name, %function
\name:
	.endm

	.macro end name
	.size \name, . - \name
	.endm

#if defined(__x86_64__)

	.macro save register
	push \register
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset \register, 0
	.endm

	.text
function bare_with_frame_pointer
	push %rbp
	mov %rsp, %rbp
	sub $32, %rsp
	call *%rdi
	leave
	ret
end bare_with_frame_pointer

function bare_with_fp
	push %rbp
	mov %rsi, %rbp
	call *%rdi
	pop %rbp
	ret
end bare_with_fp

function cfa_from_fp
	.cfi_startproc
	save %rbp
	mov %rsi, %rbp
	.cfi_def_cfa_register %rbp
	call *%rdi
	pop %rbp
	ret
	.cfi_endproc
end cfa_from_fp

function cfa_through_fp
	.cfi_startproc
	save %rbp
	mov %rsi, %rbp
	/* DW_CFA_def_cfa_expression: DW_OP_breg6 0, DW_OP_deref */
	.cfi_escape 0x0f, 3, 0x76, 0, 0x06
	/* DW_CFA_expression for rbp: DW_OP_breg6 0 */
	.cfi_escape 0x10, 6, 2, 0x76, 0
	call *%rdi
	pop %rbp
	ret
	.cfi_endproc
end cfa_through_fp

function cfa_from_other_register
	.cfi_startproc
	save %rbx
	mov %rsp, %rbx
	.cfi_def_cfa_register %rbx
	sub $200, %rsp
	and $-64, %rsp
	call *%rdi
	mov %rbx, %rsp
	pop %rbx
	ret
	.cfi_endproc
end cfa_from_other_register

function ends_with_a_call
	.cfi_startproc
	sub $72, %rsp
	.cfi_adjust_cfa_offset 72
	call *%rdi
	.cfi_endproc
end ends_with_a_call

function starts_with_a_trap
	.cfi_startproc
	ud2
	ret
	.cfi_endproc
end starts_with_a_trap

	.macro switch name, directive:vararg
function \name
	.cfi_startproc
	save %rbp
	mov %rsp, %rbp
	mov %rsi, %rsp
	\directive
	call *%rdi
	leave
	ret
	.cfi_endproc
end \name
	.endm

	switch switch_and_end, .cfi_undefined %rip
	switch switch_and_link, .cfi_def_cfa_register %rbp
	switch switch_unawares

#elif defined(__aarch64__)

	.macro save first
	stp \first, x30, [sp, -16]!
	.cfi_adjust_cfa_offset 16
	.cfi_rel_offset \first, 0
	.cfi_rel_offset x30, 8
	.endm

	.macro return first
	ldp \first, x30, [sp], 16
	ret
	.endm

	.text
	.balign 4
function bare_with_frame_pointer
	stp x29, x30, [sp, -16]!
	mov x29, sp
	sub sp, sp, 32
	blr x0
	mov sp, x29
	return x29
end bare_with_frame_pointer

function bare_with_fp
	stp x29, x30, [sp, -16]!
	mov x29, x1
	blr x0
	return x29
end bare_with_fp

function cfa_from_fp
	.cfi_startproc
	save x29
	mov x29, x1
	.cfi_def_cfa_register x29
	blr x0
	return x29
	.cfi_endproc
end cfa_from_fp

function cfa_through_fp
	.cfi_startproc
	save x29
	mov x29, x1
	/* DW_CFA_def_cfa_expression: DW_OP_breg29 0, DW_OP_deref */
	.cfi_escape 0x0f, 3, 0x8d, 0, 0x06
	/* DW_CFA_expression for x29: DW_OP_breg29 0 */
	.cfi_escape 0x10, 29, 2, 0x8d, 0
	blr x0
	return x29
	.cfi_endproc
end cfa_through_fp

function cfa_from_other_register
	.cfi_startproc
	save x19
	mov x19, sp
	.cfi_def_cfa_register x19
	sub x1, sp, 200
	and sp, x1, -64
	blr x0
	mov sp, x19
	return x19
	.cfi_endproc
end cfa_from_other_register

function ends_with_a_call
	.cfi_startproc
	save x29
	sub sp, sp, 64
	.cfi_adjust_cfa_offset 64
	blr x0
	.cfi_endproc
end ends_with_a_call

function starts_with_a_trap
	.cfi_startproc
	udf 0
	ret
	.cfi_endproc
end starts_with_a_trap

	.macro switch name, directive:vararg
function \name
	.cfi_startproc
	save x29
	mov x29, sp
	mov sp, x1
	\directive
	blr x0
	mov sp, x29
	return x29
	.cfi_endproc
end \name
	.endm

	switch switch_and_end, .cfi_undefined x30
	switch switch_and_link, .cfi_def_cfa_register x29
	switch switch_unawares

#endif

	.section .note.GNU-stack, "", %progbits
