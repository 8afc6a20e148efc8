/* See odd_frames.h. */
	.macro function name
	.globl \name
	.type \name, @function
\name:
	.endm

	.macro end name
	.size \name, . - \name
	.endm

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

function bare_with_rbp
	push %rbp
	mov %rsi, %rbp
	call *%rdi
	pop %rbp
	ret
end bare_with_rbp

function cfa_from_rbp
	.cfi_startproc
	save %rbp
	mov %rsi, %rbp
	.cfi_def_cfa_register %rbp
	call *%rdi
	pop %rbp
	ret
	.cfi_endproc
end cfa_from_rbp

function cfa_through_rbp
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
end cfa_through_rbp

function cfa_from_rbx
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
end cfa_from_rbx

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

	.section .note.GNU-stack, "", @progbits
