#include "tool/record/attach/held_thread.h"

#ifdef __x86_64__

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "tool/record/attach/signal_frame.h"
#include "tool/system/proc_files.h"
#include "tool/util/clock.h"

#define SIGNAL_BIT(number) (UINT64_C(1) << ((number) -1))
/* glibc's own two: the first brings our samples, and the second carries seteuid to each thread. */
#define SAMPLE_BIT SIGNAL_BIT(32)
#define BLOCKED_IN_CALL ~(SIGNAL_BIT(33) | SIGNAL_BIT(SIGKILL) | SIGNAL_BIT(SIGSTOP))

enum {
	RED_ZONE = 128,
	DIRECTION_FLAG = 1 << 10,
	SYSCALL_STOP = SIGTRAP | 0x80,
	GET_RSEQ_CONFIGURATION = 0x420f,
	/* A call that takes longer is held up, and is looked at this often. */
	LOOK_MILLISECONDS = 2,
	/* For a thread that is overdue to reach a place where it can back out. */
	GRACE_MILLISECONDS = 3000,
	BIRTH_MILLISECONDS = 5000,
	/* In place of a status. */
	THREAD_HAS_ENDED = -1,
	THREAD_RUNS_ON = -2,
};

/* A negative time waits for ever. */
static int await_stop(pid_t id, int milliseconds)
{
	const int64_t deadline = clock_milliseconds() + milliseconds;
	sigset_t of_children;
	int status;

	sigemptyset(&of_children);
	sigaddset(&of_children, SIGCHLD);
	for (pid_t found;
	     (found = waitpid(id, &status, __WALL | (milliseconds < 0 ? 0 : WNOHANG))) != id;) {
		if (found)
			return THREAD_HAS_ENDED;
		if (clock_milliseconds() >= deadline)
			return THREAD_RUNS_ON;
		sigtimedwait(&of_children, NULL,
			     &(struct timespec){ .tv_nsec = LOOK_MILLISECONDS * 1000000L });
	}
	return WIFSTOPPED(status) ? status : THREAD_HAS_ENDED;
}

/* The signal that the thread was about to get, or 0. */
static long signal_of(int status)
{
	return status >> 16 || WSTOPSIG(status) == SYSCALL_STOP ? 0 : WSTOPSIG(status);
}

static bool is_entering_call(int status, const struct user_regs_struct *registers)
{
	return WSTOPSIG(status) == SYSCALL_STOP && (long) registers->rax == -ENOSYS;
}

static void describe(struct held_thread *thread, pid_t id, const struct user_regs_struct *in)
{
	*thread = (struct held_thread){ id,
					in->rip,
					in->rsp,
					in->fs_base,
					call_will_restart(in) ? (long) in->orig_rax : -1,
					(long) in->rsi,
					{ in->rax, in->rdx, in->rcx, in->rbx, in->rsi, in->rdi,
					  in->rbp, in->rsp, in->r8, in->r9, in->r10, in->r11,
					  in->r12, in->r13, in->r14, in->r15, in->rip } };
}

/* The kernel would abort such a sequence as the thread goes on, but not if it goes on elsewhere. */
static bool is_in_restartable_sequence(pid_t id, uintptr_t instruction)
{
	uint64_t configuration[3] = { 0 }, area[2], sequence[3];

	return ptrace((enum __ptrace_request) GET_RSEQ_CONFIGURATION, id, sizeof(configuration),
		      configuration) > 0 &&
	       configuration[0] && proc_read_memory(id, configuration[0], area, sizeof(area)) &&
	       area[1] && proc_read_memory(id, area[1], sequence, sizeof(sequence)) &&
	       instruction - sequence[1] < sequence[2];
}

bool thread_hold(struct held_thread *thread, pid_t id)
{
	struct user_regs_struct registers;
	int status;

	if (ptrace(PTRACE_SEIZE, id, NULL, (long) PTRACE_O_TRACESYSGOOD))
		return false;
	ptrace(PTRACE_INTERRUPT, id, NULL, NULL);
	status = await_stop(id, -1);
	if (status < 0 || ptrace(PTRACE_GETREGS, id, NULL, &registers))
		return false;
	/* epoll_wait and a few others fail for any stop. Only a handler should make them. */
	if ((long) registers.orig_rax >= 0 && registers.orig_rax != SYS_close &&
	    (long) registers.rax == -EINTR) {
		registers.rax = -RESTARTS_UNLESS_HANDLED;
		ptrace(PTRACE_SETREGS, id, NULL, &registers);
	}
	if (status >> 16 != PTRACE_EVENT_STOP || WSTOPSIG(status) != SIGTRAP ||
	    ((long) registers.orig_rax < 0 && is_in_restartable_sequence(id, registers.rip))) {
		ptrace(PTRACE_DETACH, id, NULL, signal_of(status));
		return false;
	}
	describe(thread, id, &registers);
	return true;
}

bool thread_hold_new(struct held_thread *thread, pid_t id)
{
	struct user_regs_struct registers;
	int status = await_stop(id, BIRTH_MILLISECONDS);

	ptrace(PTRACE_SETOPTIONS, id, NULL, (long) PTRACE_O_TRACESYSGOOD);
	while (status >= 0 && !ptrace(PTRACE_GETREGS, id, NULL, &registers)) {
		if (WSTOPSIG(status) == SYSCALL_STOP && registers.orig_rax == SYS_sched_yield &&
		    !is_entering_call(status, &registers)) {
			describe(thread, id, &registers);
			return true;
		}
		ptrace(PTRACE_SYSCALL, id, NULL, signal_of(status));
		status = await_stop(id, BIRTH_MILLISECONDS);
	}
	return false;
}

void thread_release(const struct held_thread *thread)
{
	ptrace(PTRACE_DETACH, thread->id, NULL, NULL);
}

struct call_run {
	pid_t id;
	const struct remote_call *call;
	uintptr_t data_at, frame_at, signal_return;
	struct thread_context context;
	struct user_regs_struct registers; /* at the last stop */
	int64_t next_look, deadline;
	int handlers;	  /* that are running */
	uint64_t handled; /* a bit for each signal that has been */
	bool lets_signals_in, has_backed_out;
};

static uint64_t signals_in(pid_t id, const char *status_line)
{
	return strtoull(proc_status(id, status_line).text, NULL, 16);
}

static uint64_t own_mask(const struct call_run *run)
{
	return run->context.blocked | SAMPLE_BIT;
}

/* Only on the thread's own stack, which a collector will scan, and only if others can be waiting.
 */
static bool must_answer(const struct call_run *run)
{
	return !run->call->stack_top && signals_in(run->id, "SigPnd:") & ~own_mask(run) &&
	       strcmp(proc_status(run->id, "Threads:").text, "1") != 0;
}

/* libc blocks all signals for moments in which no handler may run, and that is left alone. */
static bool swap_mask(pid_t id, uint64_t expected, uint64_t wanted)
{
	uint64_t mask;

	return !ptrace(PTRACE_GETSIGMASK, id, sizeof(mask), &mask) && mask == expected &&
	       !ptrace(PTRACE_SETSIGMASK, id, sizeof(wanted), &wanted);
}

/* It goes on at the end of the call, as if that had returned. */
static void jump_to_return(struct call_run *run)
{
	run->registers.orig_rax = -1;
	run->registers.rip = run->signal_return;
	run->registers.rsp = run->frame_at + sizeof(uintptr_t);
	ptrace(PTRACE_SETREGS, run->id, NULL, &run->registers);
}

static bool is_waiting_for_lock(const struct user_regs_struct *registers)
{
	return registers->orig_rax == SYS_sched_yield ||
	       (call_will_restart(registers) &&
		(registers->orig_rax == SYS_futex || registers->orig_rax == SYS_clock_nanosleep ||
		 registers->orig_rax == SYS_nanosleep ||
		 registers->orig_rax == SYS_restart_syscall));
}

/* For a stop outside any handler, and not on the way into a system call. */
static void look_at_call(struct call_run *run)
{
	const int64_t now = clock_milliseconds();

	if (run->lets_signals_in && !must_answer(run))
		run->lets_signals_in = !swap_mask(run->id, own_mask(run), BLOCKED_IN_CALL);
	if (now < run->next_look)
		return;
	run->next_look = now + LOOK_MILLISECONDS;
	if (!run->lets_signals_in && must_answer(run))
		run->lets_signals_in = swap_mask(run->id, BLOCKED_IN_CALL, own_mask(run));
	if (now >= run->deadline && run->call->when_overdue == OVERDUE_BACKS_OUT &&
	    is_waiting_for_lock(&run->registers)) {
		jump_to_return(run);
		run->has_backed_out = true;
	}
}

/* An allocator may start a thread of its own on the way, which is before the handle is written. */
static void take_new_thread(const struct call_run *run)
{
	unsigned long id = 0, handle = 0;

	ptrace(PTRACE_GETEVENTMSG, run->id, NULL, &id);
	if (proc_read_memory(run->id, run->data_at, &handle, sizeof(handle)) && handle)
		*run->call->ret_new_thread = (pid_t) id;
	else if (await_stop((pid_t) id, BIRTH_MILLISECONDS) >= 0)
		ptrace(PTRACE_DETACH, (pid_t) id, NULL, NULL);
}

static int await_next_stop(const struct call_run *run)
{
	const bool may_back_out = run->call->when_overdue == OVERDUE_BACKS_OUT;
	int status;

	while ((status = await_stop(run->id, LOOK_MILLISECONDS)) == THREAD_RUNS_ON &&
	       clock_milliseconds() < run->deadline + (may_back_out ? GRACE_MILLISECONDS : 0)) {
		if (!run->handlers && (must_answer(run) || clock_milliseconds() >= run->deadline))
			ptrace(PTRACE_INTERRUPT, run->id, NULL, NULL);
	}
	return status;
}

/* Runs the thread until it asks the kernel to return through our frame. */
static bool await_return(struct call_run *run)
{
	struct user_regs_struct *registers = &run->registers;

	for (long signal = 0; !ptrace(PTRACE_SYSCALL, run->id, NULL, signal);) {
		const int status = await_next_stop(run);

		if (status < 0 || ptrace(PTRACE_GETREGS, run->id, NULL, registers))
			break;
		signal = signal_of(status);
		if (WSTOPSIG(status) == SYSCALL_STOP && registers->orig_rax == SYS_rt_sigreturn) {
			if (registers->rsp == run->frame_at + sizeof(uintptr_t))
				return true;
			run->handlers -= run->handlers > 0;
		} else if (status >> 16 == PTRACE_EVENT_CLONE) {
			take_new_thread(run);
		} else if (signal && signals_in(run->id, "SigCgt:") & SIGNAL_BIT(signal)) {
			run->handlers++;
			run->handled |= SIGNAL_BIT(signal);
		} else if (clock_milliseconds() >= run->deadline + GRACE_MILLISECONDS) {
			ptrace(PTRACE_DETACH, run->id, NULL, signal);
			break;
		} else if (!run->handlers && !is_entering_call(status, registers)) {
			look_at_call(run);
		}
	}
	return false;
}

/* Only the process can read its actions, so it asks for one in place of its return. */
static bool handler_restarts_calls(struct call_run *run, int signal)
{
	uint64_t action[4] = { 0 };
	const uintptr_t action_at = run->frame_at - sizeof(action);

	run->registers.orig_rax = SYS_rt_sigaction;
	run->registers.rdi = signal;
	run->registers.rsi = 0;
	run->registers.rdx = action_at;
	run->registers.r10 = sizeof(uint64_t);
	run->registers.rip = run->signal_return;
	return !ptrace(PTRACE_SETREGS, run->id, NULL, &run->registers) && await_return(run) &&
	       proc_read_memory(run->id, action_at, action, sizeof(action)) &&
	       action[1] & SA_RESTART;
}

/* A handler that ran during our call would have interrupted the thread's own. */
static void pass_on_interruption(struct call_run *run)
{
	struct user_regs_struct *own = &run->context.registers;
	const long code = -(long) own->rax;

	if (!call_will_restart(own) || code == RESTARTS_ALWAYS)
		return;
	for (int signal = 1; signal < _NSIG; signal++) {
		if (run->handled & SIGNAL_BIT(signal) &&
		    (code != RESTARTS_IF_HANDLER_SAYS || !handler_restarts_calls(run, signal)))
			own->rax = -EINTR;
	}
}

/*
 * We return in the frame's place, from a stop like the first one. The kernel then restarts a sleep
 * with the time that is left, and fails a call for a signal that has come meanwhile.
 */
static bool restore(struct call_run *run)
{
	const uint64_t all_signals = UINT64_MAX;
	int status = 0;

	ptrace(PTRACE_SETSIGMASK, run->id, sizeof(all_signals), &all_signals);
	run->next_look = run->deadline = clock_milliseconds() + GRACE_MILLISECONDS;
	pass_on_interruption(run);
	jump_to_return(run);
	if (ptrace(PTRACE_INTERRUPT, run->id, NULL, NULL))
		return false;
	while (status >> 16 != PTRACE_EVENT_STOP) {
		if (ptrace(PTRACE_CONT, run->id, NULL, status ? signal_of(status) : 0L) ||
		    (status = await_stop(run->id, -1)) < 0)
			return false;
	}
	thread_context_restore(run->id, &run->context);
	return true;
}

static bool begin_call(struct call_run *run)
{
	const struct remote_call *call = run->call;
	/* Off its own stack, a signal would overwrite a handler that runs on its alternate one. */
	const uint64_t blocked = call->stack_top ? UINT64_MAX : BLOCKED_IN_CALL;
	struct user_regs_struct registers = run->context.registers;

	if (!proc_write_memory(run->id, run->data_at, call->data, call->size) ||
	    !(run->frame_at =
		      signal_frame_push(run->id, run->data_at, &run->context, run->signal_return)))
		return false;
	registers.rip = call->function;
	registers.rsp = run->frame_at;
	registers.rdi = run->data_at;
	registers.rsi = call->second + (call->is_second_in_data ? run->data_at : 0);
	registers.rdx = call->third;
	registers.rcx = 0;
	registers.orig_rax = -1;
	registers.eflags &= ~DIRECTION_FLAG;
	if ((call->ret_new_thread &&
	     ptrace(PTRACE_SETOPTIONS, run->id, NULL,
		    (long) (PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE))) ||
	    ptrace(PTRACE_SETREGS, run->id, NULL, &registers))
		return false;
	/* Only now, since it is the frame that unblocks them if we die. */
	ptrace(PTRACE_SETSIGMASK, run->id, sizeof(blocked), &blocked);
	return true;
}

enum call_result thread_call(const struct held_thread *thread, const struct landmarks *landmarks,
			     const struct remote_call *call)
{
	const uintptr_t errno_at = thread->descriptor + landmarks->errno_offset;
	struct call_run run = {
		.id = thread->id,
		.call = call,
		.data_at = ((call->stack_top ?: thread->stack - RED_ZONE) - call->size) &
			   -(uintptr_t) 16,
		.signal_return = landmarks->signal_return,
		.next_look = clock_milliseconds() + LOOK_MILLISECONDS,
		.deadline = clock_milliseconds() + call->milliseconds,
	};
	int saved_errno;

	if (!thread_context_save(run.id, &run.context) ||
	    !proc_read_memory(run.id, errno_at, &saved_errno, sizeof(saved_errno)) ||
	    !begin_call(&run))
		return CALL_NOT_BEGUN;
	if (!await_return(&run))
		return CALL_LOST;
	proc_read_memory(run.id, run.data_at, call->data, call->size);
	proc_write_memory(run.id, errno_at, &saved_errno, sizeof(saved_errno));
	if (!restore(&run))
		return CALL_LOST;
	return run.has_backed_out ? CALL_BACKED_OUT : CALL_RETURNED;
}

#else

bool thread_hold(struct held_thread *thread, pid_t id)
{
	(void) thread, (void) id;
	return false;
}

bool thread_hold_new(struct held_thread *thread, pid_t id)
{
	return thread_hold(thread, id);
}

void thread_release(const struct held_thread *thread)
{
	(void) thread;
}

enum call_result thread_call(const struct held_thread *thread, const struct landmarks *landmarks,
			     const struct remote_call *call)
{
	(void) thread, (void) landmarks, (void) call;
	return CALL_NOT_BEGUN;
}

#endif
