/* SPDX-License-Identifier: MIT */
#include "tool/record/attach/safe_point.h"

#include <linux/futex.h>
#include <string.h>
#include <sys/syscall.h>

#include "tool/base/system/proc_files.h"
#include "tool/base/system/process_stat.h"
#include "tool/record/attach/stack_room.h"

enum {
	SYSCALL_FUNCTION_SIZE = 64,
	/* __libc_start_main and its helper, or clone and start_thread. */
	OUTER_LIBC_FRAMES = 2,
};

/* clang-format off */
#define CALL(name) { SYS_##name, #name }
/* clang-format on */

/*
 * The calls in which libc holds no lock that we need. Writes are left out: a stop cuts them short.
 */
static const char *name_of_waiting_call(long number)
{
	static const struct {
		long number;
		const char *name;
	} calls[] = {
		CALL(accept4),
		CALL(clock_nanosleep),
		CALL(epoll_pwait),
		CALL(futex),
		CALL(ppoll),
		CALL(pselect6),
		CALL(read),
		CALL(readv),
		CALL(recvfrom),
		CALL(recvmsg),
		CALL(restart_syscall),
		CALL(rt_sigsuspend),
		CALL(rt_sigtimedwait),
		CALL(waitid),
#if CAN_HOLD_THREADS
		CALL(accept),
		CALL(msgrcv),
		CALL(nanosleep),
		CALL(recvmmsg),
		CALL(semtimedop),
		CALL(wait4),
#endif
#ifdef __x86_64__
		CALL(epoll_wait),
		CALL(pause),
		CALL(poll),
		CALL(select),
#endif
#ifdef SYS_epoll_pwait2
		CALL(epoll_pwait2),
#endif
	};

	for (size_t i = 0; i < ARRAY_SIZE(calls); i++) {
		if (calls[i].number == number)
			return calls[i].name;
	}
	return NULL;
}

/*
 * libc waits for its own locks with a plain FUTEX_WAIT, and for conditions and joins with a bitset.
 */
static bool is_waiting(const struct remote_symbols *symbols, const struct held_thread *thread)
{
	if (thread->interrupted_call != SYS_futex)
		return name_of_waiting_call(thread->interrupted_call);
	return (thread->second_argument & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET ||
	       thread->instruction - symbols->syscall < SYSCALL_FUNCTION_SIZE;
}

const char *thread_blocking_call(const struct remote_symbols *symbols,
				 const struct held_thread *thread)
{
	if (thread->interrupted_call == SYS_futex && !is_waiting(symbols, thread))
		return "lock";
	/* The kernel goes on with a sleep or a poll by this one, once it has been interrupted. */
	if (thread->interrupted_call == SYS_restart_syscall)
		return "sleep";
	return thread->interrupted_call < 0 ? "" : name_of_waiting_call(thread->interrupted_call) ?: "syscall";
}

/* A hook that times a wait holds no lock. But one that waits for record calls ppoll directly. */
static bool may_wait_in_hook(const struct remote_symbols *symbols, const struct held_thread *thread)
{
	return thread->interrupted_call != SYS_ppoll ||
	       thread->instruction - symbols->syscall >= SYSCALL_FUNCTION_SIZE;
}

/*
 * libc's frames are safe only at the outer end, where it starts the thread, and at the inner end,
 * where it waits. Anywhere between, libc is running a callback or a signal handler, and may hold
 * any lock.
 */
static bool is_stack_safe(const struct remote_symbols *symbols, const struct held_thread *thread)
{
	static uintptr_t frames[DEEPEST_STACK];
	unsigned end = process_view_read_stack(&symbols->view, &thread->for_unwinding, frames);
	bool may_be_in_libc = is_waiting(symbols, thread);

	/* The program's _start. */
	if (end && remote_symbols_owner(symbols, frames[end - 1]) == CODE_OF_PROGRAM)
		end--;
	for (int i = 0; i < OUTER_LIBC_FRAMES; i++) {
		if (end < 2 || remote_symbols_owner(symbols, frames[--end]) != CODE_OF_LIBC)
			return false;
	}
	for (unsigned i = 0; i < end; i++) {
		enum code_owner owner = remote_symbols_owner(symbols, frames[i]);

		may_be_in_libc &= owner == CODE_OF_HOOKS ? i && may_wait_in_hook(symbols, thread)
							 : owner == CODE_OF_LIBC;
		if (owner != CODE_OF_PROGRAM && !may_be_in_libc)
			return false;
	}
	return true;
}

struct proc_text thread_children(pid_t id)
{
	char *path = xformat("/proc/%d/task/%d/children", (int) id, (int) id);
	const struct proc_text children = proc_line(path, "");

	free(path);
	return children;
}

static bool has_children(pid_t id)
{
	return *thread_children(id).text;
}

static bool hold_if_safe(const struct remote_symbols *symbols, pid_t id, bool spares_parents,
			 size_t room, struct held_thread *ret)
{
	if ((spares_parents && has_children(id)) || !thread_hold(ret, id))
		return false;
	if (!(spares_parents && has_children(id)) &&
	    (is_waiting(symbols, ret) ||
	     remote_symbols_owner(symbols, ret->instruction) == CODE_OF_PROGRAM) &&
	    is_stack_safe(symbols, ret) && thread_has_stack_room(ret, room))
		return true;
	thread_release(ret);
	return false;
}

/* The thread's system call, from /proc. -1 if it is running, or if the file cannot be read. */
static long current_call(pid_t id)
{
	struct proc_text call = proc_line(proc_path(id, "syscall").text, "");

	return !*call.text || *call.text == 'r' ? -1 : strtol(call.text, NULL, 10);
}

static bool seems_to_be(pid_t id, bool waiting)
{
	const long call = current_call(id);

	return waiting ? name_of_waiting_call(call) != NULL : call < 0;
}

bool thread_seems_to_write(pid_t id)
{
	const long call = current_call(id);

	return call == SYS_write || call == SYS_writev || call == SYS_sendto ||
	       call == SYS_sendmsg || call == SYS_sendmmsg || call == SYS_sendfile ||
	       call == SYS_splice || *proc_status(id, "State:").text == 'D';
}

bool thread_is_alive(pid_t id)
{
	struct running_process thread;

	return process_read(id, &thread) && thread.has_main_thread;
}

static bool find_among(const struct remote_symbols *symbols, bool waiting, bool spares_parents,
		       size_t room, struct held_thread *ret)
{
	thread_list threads = proc_threads(symbols->pid);
	bool is_found = false;

	for (size_t i = 0; !is_found && i < threads.count; i++)
		is_found = thread_is_alive(threads.items[i]) &&
			   seems_to_be(threads.items[i], waiting) &&
			   hold_if_safe(symbols, threads.items[i], spares_parents, room, ret);
	vector_deinit(&threads);
	return is_found;
}

bool safe_point_find(const struct remote_symbols *symbols, bool spares_parents, size_t room,
		     struct held_thread *ret)
{
	spares_parents &= strcmp(proc_status(symbols->pid, "Threads:").text, "1") != 0;
	return find_among(symbols, true, spares_parents, room, ret) ||
	       find_among(symbols, false, spares_parents, room, ret);
}
