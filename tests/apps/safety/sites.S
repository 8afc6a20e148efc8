/* SITES functions, site_0 and so on, of varying frame size. Each calls its first argument. */
	.macro site
	.text
	.type site_\@, %function
site_\@:
	.cfi_startproc
#ifdef __x86_64__
	sub $(8 + 16 * (\@ % 61)), %rsp
	.cfi_adjust_cfa_offset 8 + 16 * (\@ % 61)
	call *%rdi
	add $(8 + 16 * (\@ % 61)), %rsp
	.cfi_def_cfa_offset 8
#else
	sub sp, sp, #(16 + 16 * (\@ % 61))
	.cfi_adjust_cfa_offset 16 + 16 * (\@ % 61)
	str x30, [sp]
	.cfi_rel_offset x30, 0
	blr x0
	ldr x30, [sp]
	.cfi_restore x30
	add sp, sp, #(16 + 16 * (\@ % 61))
	.cfi_def_cfa_offset 0
#endif
	ret
	.cfi_endproc
	.size site_\@, . - site_\@
	.data
	.quad site_\@
	.endm

	.data
	.balign 8
	.globl sites
sites:
	.rept SITES
	site
	.endr

	.section .note.GNU-stack, "", %progbits
