/*
 * Makes the calling thread take SIGTRAP after each of its instructions, but for those of the
 * handler, and follows its calls and returns by what the processor really does.
 */
#ifndef TESTS_STEPPER_H
#define TESTS_STEPPER_H

#include <sched.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>

#include "processor.h"
#include "provider/common.h"

static struct call {
	uintptr_t return_address, sp;
} calls[128];
static int call_count;
static uintptr_t last_pc, last_sp;

#ifdef __x86_64__

enum {
	TRAP_FLAG = 0x100,
	LONGEST_INSTRUCTION = 15,
};

/* The first trap comes after the instruction that follows popf. */
#define BEGIN_STEPPING() \
	__asm__ volatile("pushf; orl %0, (%%rsp); popf; nop" : : "i"(TRAP_FLAG) : "memory", "cc")

static void prepare_stepping(void)
{
}

static void finish_step(ucontext_t *context)
{
}

static void end_stepping(ucontext_t *context)
{
	context->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
}

static void notice_call_or_return(const ucontext_t *context, uintptr_t pc, uintptr_t sp)
{
	uintptr_t top = *(uintptr_t *) sp;

	while (call_count && calls[call_count - 1].sp < sp)
		call_count--;
	if (sp == last_sp - 8 && top != pc && top - last_pc - 1 < LONGEST_INSTRUCTION)
		calls[call_count++] = (struct call){ top, sp };
}

#else

#include <link.h>
#include <sys/auxv.h>
#include <sys/syscall.h>

/* Only a debugger can have aarch64 take single steps, so a child of ours is one. */
static volatile bool *is_stepped;

/* It steps from the end of a sched_yield on, so the first trap comes after the nop. */
#define BEGIN_STEPPING() \
	do { \
		register long number __asm__("x8") = SYS_sched_yield; \
		*is_stepped = true; \
		__asm__ volatile("svc 0; nop" : : "r"(number) : "x0", "memory"); \
	} while (0)

/* Returns the signal that has stopped the thread. */
static int resume(pid_t thread, enum __ptrace_request how, long signal)
{
	int status;

	if (ptrace(how, thread, NULL, signal) || waitpid(thread, &status, __WALL) != thread ||
	    !WIFSTOPPED(status))
		_exit(0);
	return WSTOPSIG(status);
}

static void run_to_end_of_call(pid_t thread, long signal, unsigned long number)
{
	struct __ptrace_syscall_info call;

	do {
		signal = resume(thread, PTRACE_SYSCALL, signal);
		ptrace(PTRACE_GET_SYSCALL_INFO, thread, sizeof(call), &call);
		signal = call.op == PTRACE_SYSCALL_INFO_NONE ? signal : 0;
	} while (call.op != PTRACE_SYSCALL_INFO_ENTRY || call.entry.nr != number);
	resume(thread, PTRACE_SYSCALL, 0);
}

static void be_debugger(pid_t thread, int ready)
{
	REQUIRE(ptrace(PTRACE_SEIZE, thread, NULL, (long) PTRACE_O_TRACESYSGOOD) == 0);
	REQUIRE(ptrace(PTRACE_INTERRUPT, thread, NULL, NULL) == 0);
	REQUIRE(waitpid(thread, NULL, __WALL) == thread);
	close(ready);
	for (;;) {
		run_to_end_of_call(thread, 0, SYS_sched_yield);
		while (*is_stepped)
			run_to_end_of_call(thread, resume(thread, PTRACE_SINGLESTEP, 0),
					   SYS_rt_sigreturn);
	}
}

static void prepare_stepping(void)
{
	const pid_t thread = getpid();
	cpu_set_t one = { 0 };
	int ends[2];

	/* The two take turns, which is much faster on one processor. */
	CPU_SET(sched_getcpu(), &one);
	sched_setaffinity(0, sizeof(one), &one);
	is_stepped = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	REQUIRE(is_stepped != MAP_FAILED && pipe(ends) == 0);
	prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
	if (!_Fork())
		be_debugger(thread, ends[1]);
	close(ends[1]);
	REQUIRE(read(ends[0], (char[1]){ 0 }, 1) == 0);
}

/*
 * The vDSO reads the clock again if a tick has come meanwhile, and so would never get through at a
 * debugger's pace. We make that call for the thread, at its first instruction.
 */
static void finish_step(ucontext_t *context)
{
	const ElfW(Ehdr) *vdso = (const void *) getauxval(AT_SYSINFO_EHDR);
	const ElfW(Phdr) *code = (const void *) ((const char *) vdso + vdso->e_phoff);
	unsigned long long *registers = context->uc_mcontext.regs;
	long (*function)(long, long, long, long, long) = (void *) INTERRUPTED_PC(context);

	if ((uintptr_t) function - (uintptr_t) vdso >= code->p_memsz)
		return;
	registers[0] =
		function(registers[0], registers[1], registers[2], registers[3], registers[4]);
	last_pc = INTERRUPTED_PC(context) = registers[30];
	context->uc_mcontext.pstate &= ~(3UL << 10); /* BTI no longer wants a landing pad */
	call_count--;
}

static void end_stepping(ucontext_t *context)
{
	*is_stepped = false;
}

/* A call leaves the stack pointer as it is. Only a long jump takes that above a pending call. */
static void notice_call_or_return(const ucontext_t *context, uintptr_t pc, uintptr_t sp)
{
	const uintptr_t link = context->uc_mcontext.regs[30];

	if (call_count && calls[call_count - 1].sp < sp) {
		while (call_count && calls[call_count - 1].sp <= sp)
			call_count--;
	} else if (call_count && calls[call_count - 1].return_address == pc &&
		   calls[call_count - 1].sp == sp) {
		call_count--;
	} else if (last_sp && link == last_pc + 4 && pc != link) {
		calls[call_count++] = (struct call){ link, sp };
	}
}

#endif

static void follow_calls(const ucontext_t *context)
{
	notice_call_or_return(context, INTERRUPTED_PC(context), INTERRUPTED_SP(context));
	last_pc = INTERRUPTED_PC(context);
	last_sp = INTERRUPTED_SP(context);
}

#endif
