/* SPDX-License-Identifier: MIT */
#include "tool/record/packer/liveness.h"

#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool can_be_asked(const struct packed_thread *thread)
{
	static struct stat own;

	if (!own.st_ino && stat("/proc/self/ns/pid", &own))
		own.st_ino = 0;
	return thread->pid > 0 && thread->tid > 0 && thread->pid_namespace == own.st_ino;
}

bool thread_has_died(const struct packed_thread *thread)
{
	return can_be_asked(thread) && syscall(SYS_tgkill, thread->pid, thread->tid, 0) &&
	       errno == ESRCH;
}

bool process_has_died(const struct packed_thread *any_thread)
{
	return can_be_asked(any_thread) && kill(any_thread->pid, 0) && errno == ESRCH;
}
