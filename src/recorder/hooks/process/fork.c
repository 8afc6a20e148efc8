/* SPDX-License-Identifier: MIT */
/* Hooks on fork, forkpty and daemon, and the set-up of a child after any kind of fork. */
#include <pty.h>

#include "common/system/system.h"
#include "recorder/hooks/descriptors/descriptors.h"
#include "recorder/hooks/process/page_list_events.h"
#include "recorder/hooks/process/process_hooks.h"
#include "recorder/hooks/process/virtual_size.h"
#include "recorder/hooks/seccomp/seccomp.h"
#include "recorder/hooks/time/realtime/thread_counters.h"
#include "recorder/output/output.h"
#include "recorder/rebind/known_modules.h"
#include "recorder/scan/scan.h"
#include "recorder/scan/watch.h"
#include "recorder/ust/lttng.h"
#include "recorder/ust/lttng_fork.h"

HOOKED(fork);
HOOKED(forkpty);
HOOKED(daemon);

void process_begin_child(void)
{
	int saved_errno = errno;

	lttng_fork_notice_child();
	if (lttng.provider)
		lttng.provider->forked();
	output_begin_child();
	page_list_events_begin_child();
	virtual_size_begin();
	errno = saved_errno;
}

void process_resume(void)
{
	int saved_errno = errno;

	output_resume_process();
	write_gate_reopen();
	thread_counters_resume_process();
	errno = saved_errno;
}

/*
 * Registering with LTTng allocates, so the child does it after the call has returned, when the
 * allocator's fork handlers have run.
 */
#define FORKING(call, is_child) \
	({ \
		struct lttng_fork with_lttng; \
		int result; \
\
		scan_note_fork(); \
		lttng_fork_begin(&with_lttng, !seccomp_bars_lttng()); \
		page_list_events_before_fork(); \
		result = (call); \
		if (is_child) { \
			write_gate_notice_fork(true); \
			scan_begin_child(); \
			lttng_fork_end_in_child(&with_lttng); \
			descriptors_begin_child(); \
		} else { \
			lttng_fork_end_in_parent(&with_lttng); \
		} \
		page_list_events_after_fork(); \
		result; \
	})

static pid_t fork_program(void)
{
	return FORKING(real_fork(), !result);
}

/* lttng-ust forks a helper to create its wait file. That child is not recorded. */
static pid_t hook_fork(void)
{
	pid_t child;

	if (!is_tracer_code(CALLER()))
		return fork_program();
	if (!(child = real_fork()))
		write_gate_stop();
	return child;
}

static int hook_forkpty(int *terminal, char *name, const struct termios *mode,
			const struct winsize *size)
{
	const int child = FORKING(real_forkpty(terminal, name, mode, size), !result);

	if (child > 0)
		descriptors_note_open(*terminal, CALLER());
	return child;
}

static int fork_as_daemon(int keeps_directory, int keeps_streams)
{
	const int parent = recording_link.pid;

	return FORKING(real_daemon(keeps_directory, keeps_streams),
		       system_call(SYS_getpid) != parent);
}

/*
 * A process cannot go on after a scan, so the parent forks first, and is scanned only if that
 * works.
 */
static int leave_to_child(void)
{
	pid_t child = fork_program();

	if (child > 0) {
		process_end();
		_exit(0);
	}
	return child;
}

/*
 * The parent exits inside daemon, where no hook sees it, so its end is recorded beforehand. If the
 * fork fails, the process resumes.
 */
static int hook_daemon(int keeps_directory, int keeps_streams)
{
	bool is_ending = is_own_process();
	int result;

	if (is_ending && is_watching() && leave_to_child())
		return -1;
	if (is_ending) {
		write_gate_close(GATE_SHUT);
		process_emit_totals();
		output_end_process(ENDING_EXIT);
		lttng_end(false);
	}
	result = fork_as_daemon(keeps_directory, keeps_streams);
	if (is_ending && result)
		process_resume();
	return result;
}

const struct hook fork_hooks[] = { HOOK(fork), HOOK(forkpty), HOOK(daemon), { 0 } };
