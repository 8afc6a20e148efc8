/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/time/cpu/sample_signal.h"

#include <pthread.h>
#include <string.h>

#include "common/system/system.h"
#include "recorder/output/write_gate.h"

enum {
	KERNEL_MASK_SIZE = _NSIG / 8,
	RED_ZONE = 128,
	STACK_ALIGNMENT = 16,
};

/* The kernel's struct sigaction. The members after the handler differ between architectures. */
struct kernel_action {
	void (*handler)(int number, siginfo_t *info, void *context);
	uint64_t rest[4];
};

HOOKED(pthread_cancel);

static sample_handler *handlers[SAMPLE_KIND_COUNT];
static void (*libc_handler)(int number, siginfo_t *info, void *context);
static struct kernel_action ours;

/* clang-format off */
#if defined __x86_64__
#define STACK_POINTER(context) ((context)->uc_mcontext.gregs[REG_RSP])
#define INSTRUCTION(context) ((context)->uc_mcontext.gregs[REG_RIP])
#define CALL_ON_STACK \
	"push %rbp; .cfi_def_cfa_offset 16; .cfi_offset %rbp, -16;" \
	"mov %rsp, %rbp; .cfi_def_cfa_register %rbp;" \
	"mov %r8, %rsp; call *%rcx;" \
	"leave; .cfi_def_cfa %rsp, 8; ret;"
#elif defined __aarch64__
#define STACK_POINTER(context) ((context)->uc_mcontext.sp)
#define INSTRUCTION(context) ((context)->uc_mcontext.pc)
#define CALL_ON_STACK \
	"stp x29, x30, [sp, -16]!; .cfi_def_cfa_offset 16; .cfi_offset x29, -16; .cfi_offset x30, -8;" \
	"mov x29, sp; .cfi_def_cfa_register x29;" \
	"mov sp, x4; blr x3;" \
	"mov sp, x29; ldp x29, x30, [sp], 16; .cfi_def_cfa sp, 0; .cfi_restore x29; .cfi_restore x30; ret;"
#elif defined __arm__
#define STACK_POINTER(context) ((context)->uc_mcontext.arm_sp)
#define INSTRUCTION(context) ((context)->uc_mcontext.arm_pc)
#define CALL_ON_STACK \
	".fnstart; push {r7, lr}; .save {r7, lr}; mov r7, sp; .setfp r7, sp;" \
	"ldr ip, [sp, #8]; mov sp, ip; blx r3;" \
	"mov sp, r7; pop {r7, pc}; .fnend;"
#else
#define INSTRUCTION(context) ((void) (context), 0)
#endif

#ifdef CALL_ON_STACK
HIDDEN void call_handler_on_stack(int number, siginfo_t *info, void *context, void *handler, uintptr_t top);
__asm__(".pushsection .text; .p2align 4; .type call_handler_on_stack, %function;"
	"call_handler_on_stack: .cfi_startproc;" CALL_ON_STACK ".cfi_endproc;"
	".size call_handler_on_stack, . - call_handler_on_stack; .popsection");
#endif
/* clang-format on */

/*
 * glibc's handler unwinds the thread, for which the program's alternate stack may be too small. So
 * it is called on the stack that was interrupted.
 */
static NOINLINE void pass_to_libc(int number, siginfo_t *info, ucontext_t *context)
{
	unsigned long mask[KERNEL_MASK_SIZE / sizeof(long)];

	/*
	 * glibc's handler may end the thread, and cleanup handlers must then see the signal mask
	 * that it normally has. That mask also blocks samples, which would overwrite this signal's
	 * frame.
	 */
	memcpy(mask, &context->uc_sigmask, sizeof(mask));
	mask[0] |= 1UL << (SAMPLE_SIGNAL - 1);
	system_call(SYS_rt_sigprocmask, (long) SIG_SETMASK, mask, NULL, sizeof(mask));
#ifdef CALL_ON_STACK
	const uintptr_t interrupted = STACK_POINTER(context),
			base = (uintptr_t) context->uc_stack.ss_sp;

	if ((uintptr_t) context - base < context->uc_stack.ss_size &&
	    interrupted - base >= context->uc_stack.ss_size) {
		call_handler_on_stack(number, info, context, libc_handler,
				      (interrupted - RED_ZONE) & -(uintptr_t) STACK_ALIGNMENT);
		return;
	}
#endif
	libc_handler(number, info, context);
}

uintptr_t sample_signal_instruction(const ucontext_t *context)
{
	return INSTRUCTION(context);
}

static void on_signal(int number, siginfo_t *info, void *context)
{
	if (info->si_code == SI_TIMER || info->si_code == POLL_IN || info->si_code == POLL_HUP) {
		for (int kind = 0; kind < SAMPLE_KIND_COUNT; kind++) {
			if (handlers[kind] && handlers[kind](info->si_code, context))
				return;
		}
	} else if (load_acquire(&libc_handler)) {
		pass_to_libc(number, info, context);
	}
}

static long change_action(int number, const struct kernel_action *action, struct kernel_action *ret)
{
	return system_call(SYS_rt_sigaction, (long) number, action, ret, (long) KERNEL_MASK_SIZE);
}

static bool is_handled(const struct kernel_action *action)
{
	return (uintptr_t) action->handler > (uintptr_t) SIG_IGN;
}

/* glibc installs its own handler at the first pthread_cancel. That handler ignores samples. */
bool sample_signal_reclaim(void)
{
	struct kernel_action found = { 0 };

	if (!ours.handler || change_action(SAMPLE_SIGNAL, NULL, &found))
		return false;
	if (found.handler == on_signal)
		return true;
	if (is_handled(&found))
		store_release(&libc_handler, found.handler);
	return !change_action(SAMPLE_SIGNAL, &ours, NULL);
}

/*
 * Only libc knows the trampoline that returns from a handler, and its sigaction refuses our signal.
 * So we install the action for SIGSTKFLT, which nothing sends, and read the kernel's version back.
 */
static void spell_action(void)
{
	struct sigaction action = { .sa_sigaction = on_signal,
				    .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK };
	struct kernel_action before;

	sigfillset(&action.sa_mask);
	if (!change_action(SIGSTKFLT, NULL, &before) && !sigaction(SIGSTKFLT, &action, NULL))
		change_action(SIGSTKFLT, &before, &ours);
}

bool sample_signal_handle(enum sample_kind kind, sample_handler *handler)
{
	const unsigned long mask[KERNEL_MASK_SIZE / sizeof(long)] = { 1UL << (SAMPLE_SIGNAL - 1) };

	/* The signal is still blocked if the previous program called exec from a signal handler. */
	if (!recording_link.is_attached)
		system_call(SYS_rt_sigprocmask, (long) SIG_UNBLOCK, mask, NULL, sizeof(mask));
	handlers[kind] = handler;
	if (!ours.handler)
		spell_action();
	return sample_signal_reclaim();
}

void sample_signal_discard(void)
{
	unsigned long mask[KERNEL_MASK_SIZE / sizeof(long)] = { 1UL << (SAMPLE_SIGNAL - 1) };
	bool is_cancelled = false;
	siginfo_t taken = { 0 };

	while (system_call(SYS_rt_sigtimedwait, mask, &taken, (long[2]){ 0 },
			   (long) KERNEL_MASK_SIZE) > 0)
		is_cancelled |= taken.si_code == SI_TKILL;
	/* One of the signals came from pthread_cancel, so send it again. */
	if (is_cancelled)
		syscall(SYS_tgkill, getpid(), syscall(SYS_gettid), SAMPLE_SIGNAL);
}

static int hook_pthread_cancel(pthread_t thread)
{
	int error = real_pthread_cancel(thread);

	if (!write_gate_is_stopped())
		sample_signal_reclaim();
	return error;
}

void sample_signal_hook(struct dynamic_module *libc)
{
	static const struct hook hooks[] = { HOOK(pthread_cancel), { 0 } };

	rebind_definitions(libc, hooks);
}
