/* SPDX-License-Identifier: MIT */
#include "recorder/scan/parking.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

#include "common/base/compiler.h"
#include "common/base/string.h"
#include "common/system/numbered_entries.h"
#include "recorder/scan/patience.h"
#include "stack/arch/arch.h"

enum {
	/* glibc's SIGSETXID, which it lets no program block, wait for or handle. */
	PARKING_SIGNAL = 33,
#ifdef __x86_64__
	RED_ZONE = 128,
#else
	RED_ZONE = 0,
#endif
	/* The kernel's PF_IO_WORKER flag. These io_uring threads never run the program's code. */
	IO_WORKER_FLAG = 0x10,
	FIELDS_FROM_STATE_TO_FLAGS = 6,
};

static const struct parked_thread *parked;

void parking_describe(struct parked_thread *thread, uintptr_t lowest_in_use)
{
	stack_t alternate = { 0 };

	system_call(SYS_sigaltstack, NULL, &alternate);
	*thread = (struct parked_thread){
		.tid = system_call(SYS_gettid),
		.descriptor = pthread_self(),
		/* An alternate signal stack can be a local array, with live frames below it. */
		.lowest_in_use = alternate.ss_flags & SS_ONSTACK ? 0 : lowest_in_use,
		.signal_stack = (uintptr_t) alternate.ss_sp,
	};
}

/*
 * The signal frame has gaps with stale stack contents. So the whole frame is a root only on
 * architectures where we cannot pick the registers out of it.
 */
__attribute__((nonnull)) static void park(int signal, siginfo_t *info, void *context)
{
	struct parked_thread thread;

	(void) signal, (void) info;
	parking_describe(&thread, (uintptr_t) context);
#if NATIVE_WALKER && !defined(__arm__) /* where registers_visit knows the layout */
	const stack_t alternate = ((ucontext_t *) context)->uc_stack;
	uintptr_t interrupted = *(uintptr_t *) arch_context_slot((uintptr_t) context, ARCH_SP);

	if (interrupted - (uintptr_t) alternate.ss_sp >= alternate.ss_size)
		thread.lowest_in_use = interrupted - RED_ZONE;
#endif
	thread.context = context;
	thread.next = load_relaxed(&parked);
	while (!__atomic_compare_exchange_n(&parked, &thread.next, &thread, true, __ATOMIC_RELEASE,
					    __ATOMIC_RELAXED))
		continue;
	wait_for_ever();
}

/*
 * libc's sigaction refuses PARKING_SIGNAL, and only libc knows the kernel's struct sigaction. So we
 * install the handler for SIGSTKFLT, read the kernel's structure back, and use that.
 */
static bool install_handler(void)
{
	struct sigaction action = { .sa_sigaction = park, .sa_flags = SA_SIGINFO | SA_ONSTACK },
			 old;
	long of_kernel[16];
	const long mask_size = _NSIG / 8;

	memset(&action.sa_mask, 0xff, sizeof(action.sa_mask));
	if (sigaction(SIGSTKFLT, &action, &old))
		return false;
	system_call(SYS_rt_sigaction, (long) SIGSTKFLT, NULL, of_kernel, mask_size);
	sigaction(SIGSTKFLT, &old, NULL);
	return !system_call(SYS_rt_sigaction, (long) PARKING_SIGNAL, of_kernel, NULL, mask_size);
}

/* False for an io_uring worker, and for a zombie such as a main thread that called pthread_exit. */
static bool can_run(long directory, const char *name)
{
	char text[256];
	const char *field;
	long file, length;

	string_append(string_append(text, name), "/stat")[0] = '\0';
	file = system_call(SYS_openat, directory, text, O_RDONLY | O_CLOEXEC);
	if (file < 0)
		return true;
	length = system_call(SYS_read, file, text, sizeof(text) - 1);
	system_call(SYS_close, file);
	text[length > 0 ? length : 0] = '\0';
	field = strrchr(text, ')');
	if (!field)
		return true;
	if (field[2] == 'Z')
		return false;
	for (int i = 0; field && i <= FIELDS_FROM_STATE_TO_FLAGS; i++)
		field = strchr(field + 1, ' ');
	return !field || !(leading_number(field + 1) & IO_WORKER_FLAG);
}

static bool is_among(const struct parked_thread *thread, long tid)
{
	while (thread && thread->tid != tid)
		thread = thread->next;
	return thread;
}

struct signal_round {
	const struct parked_thread *parked_before;
	bool were_all_parked;
};

static void signal_if_running(long directory, const char *name, long tid, void *data)
{
	struct signal_round *round = data;

	if (is_among(round->parked_before, tid) || !can_run(directory, name))
		return;
	round->were_all_parked = false;
	system_call(SYS_tgkill, (long) getpid(), tid, (long) PARKING_SIGNAL);
}

/*
 * Signals the threads that still run. Returns true if there were none, in which case no thread can
 * have created a new one meanwhile.
 */
static bool signal_running(long directory, struct parked_thread *self)
{
	struct signal_round round = { self, true };

	self->next = load_acquire(&parked);
	system_call(SYS_lseek, directory, 0L, SEEK_SET);
	return numbered_entries_visit(directory, signal_if_running, &round) &&
	       round.were_all_parked;
}

bool parking_stop_others(struct parked_thread *self)
{
	long directory = system_call(SYS_openat, AT_FDCWD, "/proc/self/task", O_RDONLY | O_CLOEXEC);
	bool may_wait = directory >= 0 && install_handler();

	for (int naps = 0; may_wait && !signal_running(directory, self); naps++)
		may_wait = nap_longer(naps);
	system_call(SYS_close, directory);
	return may_wait;
}
