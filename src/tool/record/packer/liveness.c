/* SPDX-License-Identifier: MIT */
#include "tool/record/packer/liveness.h"

#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

bool process_is_in_our_namespace(const struct packed_thread *thread)
{
	static struct stat own;

	if (!own.st_ino && stat("/proc/self/ns/pid", &own))
		own.st_ino = 0;
	return thread->pid > 0 && thread->tid > 0 && thread->pid_namespace == own.st_ino;
}

bool thread_has_died(const struct packed_thread *thread)
{
	return process_is_in_our_namespace(thread) &&
	       syscall(SYS_tgkill, thread->pid, thread->tid, 0) && errno == ESRCH;
}

bool process_has_died(const struct packed_thread *any_thread)
{
	return process_is_in_our_namespace(any_thread) && kill(any_thread->pid, 0) &&
	       errno == ESRCH;
}
