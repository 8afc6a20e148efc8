/* SPDX-License-Identifier: MIT */
#include "tool/record/attach/held_thread.h"

#if CAN_HOLD_THREADS

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>

#include "tool/base/system/proc_files.h"
#include "tool/base/util/clock.h"
#include "tool/record/attach/stops.h"

/* glibc reserves two signals: 32 brings our CPU samples, and 33 carries seteuid to each thread. */
#define SAMPLE_BIT SIGNAL_BIT(SAMPLE_SIGNAL)
#define BLOCKED_IN_CALL ~(SIGNAL_BIT(33) | SIGNAL_BIT(SIGKILL) | SIGNAL_BIT(SIGSTOP))

enum {
	/* On x86-64, a function may use this much below the stack pointer. */
	RED_ZONE = 128,
	GET_RSEQ_CONFIGURATION = 0x420f,
	/* A call that takes longer counts as blocked, and is checked this often. */
	LOOK_MILLISECONDS = 2,
	/* For a thread that is overdue to reach a place where it can back out. */
	GRACE_MILLISECONDS = 3000,
	BIRTH_MILLISECONDS = 5000,
};

static bool is_entering_call(int status, const processor_registers *registers)
{
	return stop_is_at_call(status) && registers_are_entering_call(registers);
}

static void describe(struct held_thread *thread, pid_t id, const processor_registers *registers)
{
	const uintptr_t pointer = registers_thread_pointer(id, registers);

	*thread = (struct held_thread){
		.id = id,
		.instruction = INSTRUCTION_OF(registers),
		.stack = STACK_OF(registers),
		.thread_pointer = pointer,
		.descriptor = pointer + DESCRIPTOR_OFFSET,
		.interrupted_call =
			call_will_restart(registers) ? (long) CALL_OF(registers) : NO_CALL,
		.second_argument = (long) SECOND_ARGUMENT_OF(registers),
		.registers = *registers,
	};
	registers_describe(id, registers, &thread->for_unwinding);
}

/* The kernel aborts an rseq critical section only if the thread resumes inside it. */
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
	processor_registers registers;
	bool is_in_call;
	int status;

	if (ptrace(PTRACE_SEIZE, id, NULL, (long) PTRACE_O_TRACESYSGOOD))
		return false;
	status = processor_interrupt(id, &registers);
	if (status < 0)
		return false;
	is_in_call = (long) CALL_OF(&registers) >= 0;
	/* epoll_wait and a few others return EINTR for any stop, so make them restart. */
	if (is_in_call && CALL_OF(&registers) != SYS_close &&
	    (long) RESULT_OF(&registers) == -EINTR) {
		RESULT_OF(&registers) = -RESTARTS_UNLESS_HANDLED;
		registers_write(id, &registers);
	}
	if (!stop_is_ours(status) || !processor_allows_call(id) ||
	    (!is_in_call && is_in_restartable_sequence(id, INSTRUCTION_OF(&registers)))) {
		ptrace(PTRACE_DETACH, id, NULL,
		       stop_is_for_sample(id, status) ? 0 : stop_signal(status));
		return false;
	}
	describe(thread, id, &registers);
	return true;
}

bool thread_hold_new(struct held_thread *thread, pid_t id)
{
	processor_registers registers;
	int status = stop_await(id, BIRTH_MILLISECONDS);

	ptrace(PTRACE_SETOPTIONS, id, NULL, (long) PTRACE_O_TRACESYSGOOD);
	while (status >= 0 && registers_read(id, &registers)) {
		if (stop_is_at_call(status) && CALL_OF(&registers) == SYS_sched_yield &&
		    !is_entering_call(status, &registers)) {
			describe(thread, id, &registers);
			return true;
		}
		ptrace(PTRACE_SYSCALL, id, NULL, stop_signal(status));
		status = stop_await(id, BIRTH_MILLISECONDS);
	}
	return false;
}

static bool is_sample_signal_due(pid_t id)
{
	return signals_in(id, "SigPnd:") & SAMPLE_BIT && !(signals_in(id, "SigBlk:") & SAMPLE_BIT);
}

/*
 * A sample that has come while we held the thread would interrupt its call, so it is dropped. The
 * kernel sends one only as the thread leaves it, and so we first stop the thread once more there.
 * Returns another signal that it has stopped for, or 0.
 */
static long drop_samples(pid_t id)
{
	int status;

	ptrace(PTRACE_INTERRUPT, id, NULL, NULL);
	do {
		if (ptrace(PTRACE_CONT, id, NULL, NULL) ||
		    (status = stop_await(id, GRACE_MILLISECONDS)) < 0)
			return 0;
		if (!stop_is_ours(status) && !stop_is_for_sample(id, status))
			return stop_signal(status);
	} while (is_sample_signal_due(id));
	return 0;
}

void thread_release(const struct held_thread *thread)
{
	const bool may_be_interrupted = call_will_restart(&thread->registers) &&
					signals_in(thread->id, "SigCgt:") & SAMPLE_BIT;

	ptrace(PTRACE_DETACH, thread->id, NULL, may_be_interrupted ? drop_samples(thread->id) : 0);
}

struct call_run {
	pid_t id;
	const struct remote_call *call;
	uintptr_t data_at, frame_at, signal_return;
	struct thread_context context;
	processor_registers registers; /* at the last stop */
	int64_t next_look, deadline;
	int handlers;	  /* how many signal handlers are running */
	uint64_t handled; /* a bit for each signal that has been handled */
	bool lets_signals_in, has_backed_out;
};

static uint64_t own_mask(const struct call_run *run)
{
	return run->context.blocked | SAMPLE_BIT;
}

/*
 * Whether another thread may be waiting for this one to handle a pending signal. A handler may run
 * only on the thread's own stack, which a garbage collector will scan.
 */
static bool must_answer(const struct call_run *run)
{
	return !run->call->stack_top && signals_in(run->id, "SigPnd:") & ~own_mask(run) &&
	       strcmp(proc_status(run->id, "Threads:").text, "1") != 0;
}

/* Changes the mask only if it is ours: libc briefly blocks all signals where no handler may run. */
static bool swap_mask(pid_t id, uint64_t expected, uint64_t wanted)
{
	uint64_t mask;

	return !ptrace(PTRACE_GETSIGMASK, id, sizeof(mask), &mask) && mask == expected &&
	       !ptrace(PTRACE_SETSIGMASK, id, sizeof(wanted), &wanted);
}

/* The thread resumes as if our call had returned. */
static void jump_to_return(struct call_run *run)
{
	registers_jump(&run->registers, run->signal_return, run->frame_at);
	registers_write(run->id, &run->registers);
}

static bool is_waiting_for_lock(const processor_registers *registers)
{
	const long call = (long) CALL_OF(registers);

	return call == SYS_sched_yield || (call_will_restart(registers) &&
					   (call == SYS_futex || call == SYS_clock_nanosleep ||
					    call == SYS_nanosleep || call == SYS_restart_syscall));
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

/* An allocator may start a thread of its own first. That happens before the handle is written. */
static void take_new_thread(const struct call_run *run)
{
	unsigned long id = 0, handle = 0;

	ptrace(PTRACE_GETEVENTMSG, run->id, NULL, &id);
	if (proc_read_memory(run->id, run->data_at, &handle, sizeof(handle)) && handle)
		*run->call->ret_new_thread = (pid_t) id;
	else if (stop_await((pid_t) id, BIRTH_MILLISECONDS) >= 0)
		ptrace(PTRACE_DETACH, (pid_t) id, NULL, NULL);
}

static int await_next_stop(const struct call_run *run)
{
	const bool may_back_out = run->call->when_overdue == OVERDUE_BACKS_OUT;
	int status;

	while ((status = stop_await(run->id, LOOK_MILLISECONDS)) == THREAD_RUNS_ON &&
	       clock_milliseconds() < run->deadline + (may_back_out ? GRACE_MILLISECONDS : 0)) {
		if (!run->handlers && (must_answer(run) || clock_milliseconds() >= run->deadline))
			ptrace(PTRACE_INTERRUPT, run->id, NULL, NULL);
	}
	return status;
}

/* Runs the thread until it asks the kernel to return through our frame. */
static bool await_return(struct call_run *run)
{
	processor_registers *registers = &run->registers;

	for (long signal = 0; !ptrace(PTRACE_SYSCALL, run->id, NULL, signal);) {
		const int status = await_next_stop(run);

		if (status < 0 || !registers_read(run->id, registers))
			break;
		signal = stop_signal(status);
		if (stop_is_at_call(status) && CALL_OF(registers) == SYS_rt_sigreturn) {
			if (STACK_OF(registers) == run->frame_at)
				return true;
			run->handlers -= run->handlers > 0;
		} else if (status >> 16 == PTRACE_EVENT_CLONE) {
			take_new_thread(run);
		} else if (stop_is_for_handler(run->id, status)) {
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

/* Only the process can read its sigaction, so we replace its rt_sigreturn by rt_sigaction. */
static bool handler_restarts_calls(struct call_run *run, int signal)
{
	uint64_t action[4] = { 0 };
	const uintptr_t action_at = run->frame_at - sizeof(action);

	registers_replace_call(&run->registers, SYS_rt_sigaction,
			       (uintptr_t[]){ signal, 0, action_at, sizeof(uint64_t) });
	INSTRUCTION_OF(&run->registers) = run->signal_return;
	return registers_write(run->id, &run->registers) && await_return(run) &&
	       proc_read_memory(run->id, action_at, action, sizeof(action)) &&
	       action[1] & SA_RESTART;
}

/* A handler that ran during our call would have interrupted the thread's own. */
static void pass_on_interruption(struct call_run *run)
{
	processor_registers *own = &run->context.registers;
	const long code = -(long) RESULT_OF(own);

	if (!call_will_restart(own) || code == RESTARTS_ALWAYS)
		return;
	for (int signal = 1; signal < _NSIG; signal++) {
		if (run->handled & SIGNAL_BIT(signal) &&
		    (code != RESTARTS_IF_HANDLER_SAYS || !handler_restarts_calls(run, signal)))
			RESULT_OF(own) = -EINTR;
	}
}

/* If the vectors cannot be set, the thread goes on to return through the frame. */
static void write_context(pid_t id, struct thread_context *context)
{
	if (!vectors_write(id, &context->vectors))
		return;
	ptrace(PTRACE_SETSIGMASK, id, sizeof(context->blocked), &context->blocked);
	registers_write(id, &context->registers);
}

/*
 * Restores the registers ourselves, at a stop like the first one, and not through the frame. The
 * kernel then restarts a sleep with the time that is left, or fails the call if a signal has come
 * meanwhile.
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
		if (ptrace(PTRACE_CONT, run->id, NULL, stop_signal(status)) ||
		    (status = stop_await(run->id, FOR_EVER)) < 0)
			return false;
	}
	if (!processor_prepare_return(run->id, &run->context.registers))
		return false;
	write_context(run->id, &run->context);
	return true;
}

static bool begin_call(struct call_run *run)
{
	const struct remote_call *call = run->call;
	/* Off its own stack, a signal would overwrite a handler that runs on its alternate one. */
	const uint64_t blocked = call->stack_top ? UINT64_MAX : BLOCKED_IN_CALL;
	const uintptr_t second = call->second + (call->is_second_in_data ? run->data_at : 0);
	processor_registers registers = run->context.registers;

	if (!proc_write_memory(run->id, run->data_at, call->data, call->size) ||
	    !(run->frame_at =
		      signal_frame_push(run->id, run->data_at, &run->context, run->signal_return)))
		return false;
	registers_jump(&registers, call->function, run->frame_at);
	registers_pass_to_function(&registers, (uintptr_t[]){ run->data_at, second, call->third },
				   run->signal_return);
	if ((call->ret_new_thread &&
	     ptrace(PTRACE_SETOPTIONS, run->id, NULL,
		    (long) (PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE))) ||
	    !registers_write(run->id, &registers))
		return false;
	/* Block the signals last, since only the frame unblocks them if we die. */
	ptrace(PTRACE_SETSIGMASK, run->id, sizeof(blocked), &blocked);
	return true;
}

enum call_result thread_call(struct held_thread *thread, const struct remote_symbols *symbols,
			     const struct remote_call *call)
{
	const uintptr_t errno_at = thread->thread_pointer + symbols->errno_offset;
	struct call_run run = {
		.id = thread->id,
		.call = call,
		.data_at = ((call->stack_top ?: thread->stack - RED_ZONE) - call->size) &
			   -(uintptr_t) 16,
		.signal_return = symbols->signal_return,
		.context.registers = thread->registers,
		.next_look = clock_milliseconds() + LOOK_MILLISECONDS,
		.deadline = clock_milliseconds() + call->milliseconds,
	};
	int saved_errno;

	if (ptrace(PTRACE_GETSIGMASK, run.id, sizeof(run.context.blocked), &run.context.blocked) ||
	    !vectors_read(run.id, &run.context.vectors) ||
	    !proc_read_memory(run.id, errno_at, &saved_errno, sizeof(saved_errno)) ||
	    !begin_call(&run))
		return CALL_NOT_BEGUN;
	if (!await_return(&run))
		return CALL_LOST;
	proc_read_memory(run.id, run.data_at, call->data, call->size);
	proc_write_memory(run.id, errno_at, &saved_errno, sizeof(saved_errno));
	if (!restore(&run))
		return CALL_LOST;
	thread->registers = run.context.registers;
	return run.has_backed_out ? CALL_BACKED_OUT : CALL_RETURNED;
}

#else

intptr_t processor_find_errno(pid_t pid, uintptr_t errno_location)
{
	(void) pid, (void) errno_location;
	return 0;
}

bool processor_has_shadow_stack(pid_t pid)
{
	(void) pid;
	return false;
}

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

enum call_result thread_call(struct held_thread *thread, const struct remote_symbols *symbols,
			     const struct remote_call *call)
{
	(void) thread, (void) symbols, (void) call;
	return CALL_NOT_BEGUN;
}

#endif
