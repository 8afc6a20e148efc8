/* SPDX-License-Identifier: MIT */
/* Real signal frames, laid over a stack that is full of one word. */
#include "recorder/scan/registers.h"

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../../unit.h"

#define STAIN UINT32_C(0x51515151)
#define WANTED UINT64_C(0x7a7a12345678)

static uint32_t signal_stack[1 << 15];
static unsigned stained_count, wanted_count;

static void count_words(uintptr_t start, uintptr_t end)
{
	for (const uint64_t *word = (uint64_t *) start; word < (uint64_t *) end; word++) {
		/* An int over half of a dead pointer can point into another block. */
		stained_count += *word >> 32 == STAIN;
		wanted_count += *word == WANTED;
	}
}

static void handle(int signal, siginfo_t *info, void *context)
{
	(void) signal, (void) info;
	registers_visit(context, count_words);
}

/* Each gets WANTED into one register only, and then signals itself. */
#ifdef __x86_64__

#define HOLDER(name, steps) \
	static void name(long pid) \
	{ \
		static const uint64_t wanted = WANTED; \
		long number = SYS_kill; \
\
		__asm__ volatile(steps "; syscall" \
				 : "+a"(number) \
				 : "D"(pid), "S"(SIGUSR1), [wanted] "m"(wanted) \
				 : "rcx", "r8", "r11", "xmm15", "memory"); \
	}

HOLDER(general, "mov %[wanted], %%r8")
HOLDER(vector, "movhps %[wanted], %%xmm15")
HOLDER(upper_ymm, "vmovq %[wanted], %%xmm15; vperm2f128 $8, %%ymm15, %%ymm15, %%ymm15")
HOLDER(upper_zmm, "vmovq %[wanted], %%xmm15; valignq $1, %%zmm15, %%zmm15, %%zmm15")
HOLDER(high_zmm, "vmovq %[wanted], %%xmm31")
HOLDER(mask, "kmovq %[wanted], %%k7")

static void (*const holders[])(long pid) = {
	general, vector, upper_ymm, upper_zmm, high_zmm, mask
};

/* Each extension implies those before it. */
static int holders_of_this_processor(void)
{
	if (__builtin_cpu_supports("avx512bw"))
		return 6;
	return __builtin_cpu_supports("avx") ? 3 : 2;
}

#else

#define HOLDER(name, steps) \
	static void name(long pid) \
	{ \
		static const uint64_t wanted = WANTED; \
		register long x0 __asm__("x0") = pid, x1 __asm__("x1") = SIGUSR1; \
		register long x8 __asm__("x8") = SYS_kill; \
\
		__asm__ volatile(steps "; svc 0" \
				 : "+r"(x0) \
				 : "r"(x1), "r"(x8), [wanted] "Q"(wanted) \
				 : "x28", "v0", "v31", "memory"); \
	}

HOLDER(general, "ldr x28, %[wanted]")
HOLDER(first_vector, "ldr d0, %[wanted]")
HOLDER(last_vector, "ldr d31, %[wanted]; ext v31.16b, v31.16b, v31.16b, #8")

static void (*const holders[])(long pid) = { general, first_vector, last_vector };

static int holders_of_this_processor(void)
{
	return sizeof(holders) / sizeof(*holders);
}

#endif

static void interrupt(void (*holder)(long pid))
{
	const stack_t stack = { .ss_sp = signal_stack, .ss_size = sizeof(signal_stack) };
	const struct sigaction action = { .sa_sigaction = handle,
					  .sa_flags = SA_SIGINFO | SA_ONSTACK };

	for (size_t i = 0; i < sizeof(signal_stack) / sizeof(*signal_stack); i++)
		((volatile uint32_t *) signal_stack)[i] = STAIN;
	ck_assert(!sigaltstack(&stack, NULL) && !sigaction(SIGUSR1, &action, NULL));
	holder(getpid());
}

START_TEST(finds_the_register_and_nothing_from_the_gaps)
{
	interrupt(holders[_i]);
	ck_assert_uint_gt(wanted_count, 0);
	ck_assert_uint_eq(stained_count, 0);
}

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, finds_the_register_and_nothing_from_the_gaps, 0,
			    holders_of_this_processor());
}
