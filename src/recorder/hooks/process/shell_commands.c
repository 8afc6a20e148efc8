/* SPDX-License-Identifier: MIT */
/*
 * Hooks on system and popen, which take no environment argument. If environ lacks what the shell
 * needs to be recorded, we swap it for a copy while any such call is under way.
 */
#include <fcntl.h>
#include <paths.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/hash.h"
#include "common/system/system.h"
#include "recorder/hooks/descriptors/descriptors.h"
#include "recorder/hooks/process/handover.h"
#include "recorder/hooks/process/process_hooks.h"
#include "recorder/hooks/time/waits/waits.h"
#include "recorder/output/write_gate.h"

HOOKED(system);
HOOKED(popen);

/* Another thread may still be reading the copy, so its memory is reused and never unmapped. */
static struct {
	int locker; /* a lock; it holds a pid, so that a forked child ignores its parent's */
	unsigned calls;
	char **own, **copy;
	size_t size;
	uint64_t hash; /* of the copy as we made it, to detect changes */
} swap;

static void lock(void)
{
	while (__atomic_exchange_n(&swap.locker, recording_link.pid, __ATOMIC_ACQUIRE) ==
	       recording_link.pid)
		nap();
}

static void unlock(void)
{
	store_release(&swap.locker, 0);
}

static void put_copy_in_place(const struct handover *handover)
{
	const size_t size = handover_room(environ);

	if (!swap.copy || swap.size < size) {
		swap.size = 2 * size;
		if (!(swap.copy = pages_map(swap.size)))
			return;
	}
	swap.own = environ;
	handover_environment(handover, swap.own, swap.copy);
	swap.hash = hash_bytes(swap.copy, swap.size, 0);
	store_release(&environ, swap.copy);
}

/* Returns whether end_command must be called. */
static bool begin_command(void)
{
	int saved_errno = errno;
	struct handover handover;
	struct exec_check check;

	if (!recording_link_hands_over())
		return false;
	exec_check_launch(&check, AT_FDCWD, _PATH_BSHELL, false);
	handover_begin(&handover, &check, NULL, 0, (char *[]){ NULL }, environ);
	if (handover.obstacle && check.is_runnable)
		recording_add_note(recording_link.state, handover.obstacle, 0, _PATH_BSHELL);
	lock();
	swap.calls++;
	if (!swap.own && !handover_is_idle(&handover, environ))
		put_copy_in_place(&handover);
	unlock();
	errno = saved_errno;
	return true;
}

/* If another thread has changed the environment meanwhile, the copy stays in place permanently. */
static void end_command(void *has_begun)
{
	if (!*(bool *) has_begun)
		return;
	lock();
	if (!--swap.calls && swap.own) {
		if (environ == swap.copy && hash_bytes(swap.copy, swap.size, 0) == swap.hash)
			environ = swap.own;
		else
			swap.copy = NULL;
		swap.own = NULL;
	}
	unlock();
}

static int hook_system(const char *command)
{
	bool has_begun = begin_command();
	int status;

	pthread_cleanup_push(end_command, &has_begun);
	status = real_system(command);
	pthread_cleanup_pop(true);
	if (command)
		child_ends_notice(0, status);
	return status;
}

static FILE *hook_popen(const char *command, const char *mode)
{
	bool has_begun = begin_command();
	FILE *stream = WAITING("popen", 0, CALLER(), real_popen(command, mode));

	end_command(&has_begun);
	descriptors_note_open(descriptor_of_stream(stream), CALLER());
	return stream;
}

const struct hook shell_hooks[] = { HOOK(system), HOOK(popen), { 0 } };
