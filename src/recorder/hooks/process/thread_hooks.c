/* SPDX-License-Identifier: MIT */
/* Hooks on the functions that create, join, detach and name threads. */
#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/uio.h>
#include <threads.h>

#include "common/system/system.h"
#include "recorder/hooks/process/process_hooks.h"
#include "recorder/hooks/seccomp/seccomp.h"
#include "recorder/hooks/time/time64.h"
#include "recorder/hooks/time/time_recording.h"
#include "recorder/hooks/time/waits/waits.h"
#include "recorder/output/output.h"
#include "recorder/output/write_gate.h"
#include "recorder/rebind/known_modules.h"
#include "recorder/scan/watch.h"

enum {
	LONGEST_NAME = 15,
	CLOCK_KIND_BITS = 3,
};

HOOKED(pthread_create);
HOOKED(thrd_create);
HOOKED(pthread_setname_np);

/*
 * By the time pthread_create returns, the new thread may have detached itself and unmapped the
 * memory that held its handle. So the handle is read with a system call, which cannot fault.
 * Readers allow for a wrong handle by counting the creations and releases.
 */
static pthread_t read_handle(pthread_t *place)
{
	pthread_t handle = 0;
	struct iovec to = { &handle, sizeof(handle) }, from = { place, sizeof(handle) };
	long tid, result;

	/*
	 * We may have stopped recording because a seccomp filter kills the process for these calls.
	 */
	if (write_gate_is_stopped())
		return 0;
	tid = system_call(SYS_gettid);
	result = system_call(SYS_process_vm_readv, tid, &to, 1L, &from, 1L, 0L);
	return result >= 0 || result == -EFAULT ? handle : *place;
}

static void note_creation(pthread_t *thread, void *caller)
{
	if (output_wants(RECORDED_THREAD_CREATE))
		OUTPUT_NUMBERS(RECORDED_THREAD_CREATE, caller, read_handle(thread));
}

static void note_name(int tid, const char *name)
{
	if (seccomp_bars_vforked_child() || !is_own_process())
		return;
	output_event(&(struct recorded_event){ .type = RECORDED_THREAD_NAME,
					       .numbers = { tid },
					       .text = name },
		     NULL);
}

/*
 * Whether the program has supplied the stack. pthread_attr_getstack returns the stack's top minus
 * its size, and the top is NULL if no stack was set.
 */
static bool has_programs_stack(const pthread_attr_t *attributes)
{
	void *stack;
	size_t size;

	return attributes && !pthread_attr_getstack(attributes, &stack, &size) &&
	       (uintptr_t) stack + size;
}

/* These two end in a tail call, so they leave no frame on the thread's stack. */
static void *run_timed(void *timed)
{
	struct thread_start start = time_recording_enter_thread(timed);

	return ((void *(*) (void *) ) start.function)(start.argument);
}

static int run_timed_thrd(void *timed)
{
	struct thread_start start = time_recording_enter_thread(timed);

	return ((thrd_start_t) start.function)(start.argument);
}

static int hook_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
			       void *(*run)(void *), void *argument)
{
	/* Read this first, since GCC may split the rest off into a function that this one calls. */
	void *caller = CALLER();
	struct timed_thread *timed =
		time_recording_expect_thread((struct thread_start){ run, argument }, caller);
	int state = PTHREAD_CREATE_JOINABLE, error;

	if (attributes)
		pthread_attr_getdetachstate(attributes, &state);
	error = real_pthread_create(thread, attributes, timed ? run_timed : run, timed ?: argument);
	if (error)
		time_recording_cancel_thread(timed);
	if (!error && is_watching() && !has_programs_stack(attributes))
		watch_thread(read_handle(thread), state == PTHREAD_CREATE_JOINABLE, run);
	if (!error && state == PTHREAD_CREATE_JOINABLE)
		note_creation(thread, caller);
	return error;
}

static int hook_thrd_create(thrd_t *thread, thrd_start_t run, void *argument)
{
	void *caller = CALLER();
	struct timed_thread *timed =
		time_recording_expect_thread((struct thread_start){ run, argument }, caller);
	int result = real_thrd_create(thread, timed ? run_timed_thrd : run, timed ?: argument);

	if (result != thrd_success)
		time_recording_cancel_thread(timed);
	if (result == thrd_success && is_watching())
		watch_thread(read_handle(thread), true, run);
	if (result == thrd_success)
		note_creation(thread, caller);
	return result;
}

#define RELEASE(symbol, function, parameters, arguments) \
	HOOKED_AS(symbol, function); \
	static int hook_##symbol parameters \
	{ \
		void *caller = CALLER(); \
		int error = WAITING(#function, thread, caller, real_##symbol arguments); \
\
		if (!error) { \
			watch_thread_release(thread); \
			OUTPUT_NUMBERS(RECORDED_THREAD_RELEASE, caller, thread); \
		} \
		return error; \
	}

RELEASE(pthread_detach, pthread_detach, (pthread_t thread), (thread))
RELEASE(pthread_join, pthread_join, (pthread_t thread, void **result), (thread, result))
RELEASE(pthread_tryjoin_np, pthread_tryjoin_np, (pthread_t thread, void **result), (thread, result))
WITH_TIME64(RELEASE, __pthread_timedjoin_np64, pthread_timedjoin_np,
	    (pthread_t thread, void **result, const struct timespec *until),
	    (thread, result, until))
WITH_TIME64(RELEASE, __pthread_clockjoin_np64, pthread_clockjoin_np,
	    (pthread_t thread, void **result, clockid_t clock, const struct timespec *until),
	    (thread, result, clock, until))
RELEASE(thrd_detach, thrd_detach, (thrd_t thread), (thread))
RELEASE(thrd_join, thrd_join, (thrd_t thread, int *result), (thread, result))

/* libc does not expose another thread's tid, but the id of its CPU clock encodes the tid. */
static int hook_pthread_setname_np(pthread_t thread, const char *name)
{
	clockid_t clock;
	bool is_known = !pthread_getcpuclockid(thread, &clock);
	int error = real_pthread_setname_np(thread, name);

	if (!error && is_known && !is_tracer_code(CALLER()))
		note_name(~(clock >> CLOCK_KIND_BITS), name);
	return error;
}

void thread_note_own_name(const char *name)
{
	char cut[LONGEST_NAME + 1] = "";

	memcpy(cut, name, strnlen(name, LONGEST_NAME));
	note_name(0, cut);
}

const struct hook thread_hooks[] = {
	HOOK(pthread_create),
	HOOK(pthread_detach),
	HOOK(pthread_join),
	HOOK(pthread_tryjoin_np),
	HOOK_WITH_TIME64(__pthread_timedjoin_np64, pthread_timedjoin_np),
	HOOK_WITH_TIME64(__pthread_clockjoin_np64, pthread_clockjoin_np),
	HOOK(thrd_create),
	HOOK(thrd_detach),
	HOOK(thrd_join),
	HOOK(pthread_setname_np),
	{ 0 },
};
