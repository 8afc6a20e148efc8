/* A new process, made by exec or by any kind of fork. */
#include <lttng/urcu/urcu-ust.h>
#include <lttng/ust-fork.h>
#include <pthread.h>
#include <pty.h>
#include <setjmp.h>

#include "inproc/process/channel_guard.h"
#include "inproc/process/process_hooks.h"
#include "inproc/process/write_gate.h"
#include "inproc/provider/announce_api.h"
#include "inproc/provider/private_api.h"
#include "inproc/rebind/known_modules.h"
#include "inproc/scan/watch.h"
#include "inproc/support/system.h"

void lttng_ust_urcu_after_fork_child(void);
void lttng_ust_urcu_after_fork_parent(void);

HOOKED(fork);
HOOKED(forkpty);
HOOKED(daemon);

/* Whether a child keeps its parent's buffers, or registers with the daemon by itself. */
static bool inherits_buffers;
/* In a child that was made without our holding them, by a parent with other threads. */
static bool may_have_stale_locks;
static THREAD_LOCAL jmp_buf *after_reset;
static THREAD_LOCAL bool has_locked, is_unlocking_in_child, is_restarting;
static THREAD_LOCAL sigset_t signals_before;

static void hook_lttng_ust_urcu_after_fork_child(void)
{
	if (after_reset)
		_longjmp(*after_reset, 1);
	if (is_restarting)
		lttng_ust_urcu_after_fork_parent();
	else
		lttng_ust_urcu_after_fork_child();
}

static void hook_lttng_ust_urcu_after_fork_parent(void)
{
	if (is_unlocking_in_child)
		lttng_ust_urcu_after_fork_child();
	else
		lttng_ust_urcu_after_fork_parent();
}

/*
 * lttng-ust remembers the pid, the thread's id and the namespaces. It forgets them only as the
 * first step of leaving every session, so we stop it before the second.
 */
static void forget_identity(void)
{
	jmp_buf place;

	after_reset = &place;
	if (!_setjmp(place))
		lttng_ust_after_fork_child(NULL);
	after_reset = NULL;
}

static void begin_child(void)
{
	int saved_errno = errno;

	may_have_stale_locks |= !has_locked && !is_single_threaded();
	forget_identity();
	lttng_ust_callstack_private_forked();
	lttng_ust_callstack_private_announce(true, inherits_buffers);
	errno = saved_errno;
}

void fork_prepare(bool is_inheriting)
{
	const struct hook hooks[] = {
		REPLACEMENT(lttng_ust_urcu_after_fork_child),
		REPLACEMENT(lttng_ust_urcu_after_fork_parent),
		/* Bound now, so that its own helper process never comes through our hook. */
		{ .name = "fork", .replacement = fork },
		{ 0 },
	};

	inherits_buffers = is_inheriting;
	rebind_imports(&known_modules.ust, hooks);
}

void process_resume(void)
{
	int saved_errno = errno;

	lttng_ust_callstack_private_announce(false, inherits_buffers);
	write_gate_reopen();
	errno = saved_errno;
}

/* lttng-ust's locks are held across a fork, so that the child gets none from another thread. */
static void lock_tracer(void)
{
	write_gate_notice_fork(false);
	has_locked = !write_gate_is_stopped() && !may_have_stale_locks;
	if (!has_locked)
		return;
	/* Older handlers run after us, and a thread's first event takes one of these locks. */
	if (recording_link.is_late) {
		lttng_ust_urcu_read_lock();
		lttng_ust_urcu_read_unlock();
	}
	lttng_ust_before_fork(&signals_before);
}

bool process_can_restart_tracer(void)
{
	return !may_have_stale_locks;
}

/* It does that for a forked child. Here the other threads live on, so it must not forget them. */
void process_restart_tracer(void)
{
	sigset_t signals;

	is_restarting = true;
	lttng_ust_before_fork(&signals);
	lttng_ust_after_fork_child(&signals);
	is_restarting = false;
}

static void unlock_tracer(void)
{
	int saved_errno = errno;

	if (has_locked)
		lttng_ust_after_fork_parent(&signals_before);
	has_locked = false;
	errno = saved_errno;
}

static void unlock_in_child(void)
{
	int saved_errno = errno;

	write_gate_notice_fork(true);
	if (has_locked && !inherits_buffers) {
		lttng_ust_after_fork_child(&signals_before);
		has_locked = false;
		lttng_ust_callstack_private_announce(false, false);
	} else {
		is_unlocking_in_child = true;
		unlock_tracer();
		is_unlocking_in_child = false;
	}
	errno = saved_errno;
}

bool process_begin(void)
{
	write_gate_init(begin_child);
	channel_guard_install(lttng_ust_callstack_private_process_tracepoint());
	/* The first to be added are the innermost, so no lock of the program's is taken under ours.
	 */
	if (inherits_buffers)
		pthread_atfork(lock_tracer, unlock_tracer, unlock_in_child);
	return lttng_ust_callstack_private_announce(true, inherits_buffers);
}

/* A child that registers anew allocates, so it must wait for the allocator's own fork handlers. */
#define FORKING(call, is_child) \
	({ \
		int result; \
\
		if (inherits_buffers) \
			return call; \
		lock_tracer(); \
		result = (call); \
		((is_child) ? unlock_in_child : unlock_tracer)(); \
		result; \
	})

static pid_t hook_fork(void)
{
	return FORKING(real_fork(), !result);
}

static int hook_forkpty(int *terminal, char *name, const struct termios *mode,
			const struct winsize *size)
{
	return FORKING(real_forkpty(terminal, name, mode, size), !result);
}

static int fork_as_daemon(int keeps_folder, int keeps_streams)
{
	const int parent = recording_link.pid;

	return FORKING(real_daemon(keeps_folder, keeps_streams), system_call(SYS_getpid) != parent);
}

/* A scan leaves no way back, so the parent must know that it has a child before it is scanned. */
static int leave_to_child(void)
{
	pid_t child = hook_fork();

	if (child > 0) {
		process_end();
		_exit(0);
	}
	return child;
}

/* The parent exits inside, where no hook sees it, unless it cannot fork. */
static int hook_daemon(int keeps_folder, int keeps_streams)
{
	bool is_ending = is_own_process();
	int result;

	if (is_ending && is_watching() && leave_to_child())
		return -1;
	if (is_ending) {
		write_gate_close(GATE_SHUT);
		lttng_ust_callstack_private_end(ENDING_EXIT);
	}
	result = fork_as_daemon(keeps_folder, keeps_streams);
	if (is_ending && result)
		process_resume();
	return result;
}

const struct hook fork_hooks[] = { HOOK(fork), HOOK(forkpty), HOOK(daemon), { 0 } };

static void ignore_fork(sigset_t *signals)
{
	(void) signals;
}

const struct hook ust_fork_hooks[] = {
	{ .name = "lttng_ust_before_fork", .replacement = ignore_fork },
	{ .name = "lttng_ust_after_fork_parent", .replacement = ignore_fork },
	{ .name = "lttng_ust_after_fork_child", .replacement = ignore_fork },
	{ 0 },
};
