/* What the hostile programs need to know of x86-64 and aarch64. */
#ifndef TESTS_PROCESSOR_H
#define TESTS_PROCESSOR_H

#include <string.h>
#include <ucontext.h>

/* The code that they generate calls a function, and is given as a string. */
#if defined(__x86_64__)

#define INTERRUPTED_PC(context) (((ucontext_t *) (context))->uc_mcontext.gregs[REG_RIP])
#define INTERRUPTED_SP(context) (((ucontext_t *) (context))->uc_mcontext.gregs[REG_RSP])
#define TRAP_SIZE 2

/* push %rbp; mov %rsp,%rbp; call *%rdi; pop %rbp; ret */
#define CALL_FIRST_WITH_FRAME "\x55\x48\x89\xe5\xff\xd7\x5d\xc3"
/* push %rbp; xor %ebp,%ebp; call *%rdi; pop %rbp; ret */
#define CALL_FIRST_WITHOUT_FRAME "\x55\x31\xed\xff\xd7\x5d\xc3"
/* push %rax; call *%rsi; pop %rcx; ret */
#define CALL_SECOND "\x50\xff\xd6\x59\xc3"
#define CALL_SECOND_RETURNS_TO 3

#elif defined(__aarch64__)

#define INTERRUPTED_PC(context) (((ucontext_t *) (context))->uc_mcontext.pc)
#define INTERRUPTED_SP(context) (((ucontext_t *) (context))->uc_mcontext.sp)
#define TRAP_SIZE 4

/* stp x29, x30, [sp, -16]! */
#define SAVE_FRAME "\xfd\x7b\xbf\xa9"
/* ldp x29, x30, [sp], 16; ret */
#define RETURN_FROM_FRAME "\xfd\x7b\xc1\xa8\xc0\x03\x5f\xd6"
/* mov x29, sp; blr x0 */
#define CALL_FIRST_WITH_FRAME SAVE_FRAME "\xfd\x03\x00\x91\x00\x00\x3f\xd6" RETURN_FROM_FRAME
/* mov x29, 0; blr x0 */
#define CALL_FIRST_WITHOUT_FRAME SAVE_FRAME "\x1d\x00\x80\xd2\x00\x00\x3f\xd6" RETURN_FROM_FRAME
/* blr x1 */
#define CALL_SECOND SAVE_FRAME "\x20\x00\x3f\xd6" RETURN_FROM_FRAME
#define CALL_SECOND_RETURNS_TO 8

#endif

static inline void place_code(char *page, const char *code, size_t size)
{
	memcpy(page, code, size);
	__builtin___clear_cache(page, page + size);
}

#endif
