/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/seccomp/seccomp.h"

#include <linux/audit.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/socket.h>

#include "common/system/system.h"
#include "recorder/hooks/time/cpu/cpu_sampler.h"
#include "recorder/hooks/time/realtime/thread_counters.h"
#include "recorder/hooks/time/time_recording.h"
#include "recorder/hooks/time/waits/waits.h"
#include "recorder/link/own_memory.h"
#include "recorder/link/pool_change.h"
#include "recorder/output/write_gate.h"
#include "recorder/scan/watch.h"

#ifdef __x86_64__
#define OWN_ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined __aarch64__
#define OWN_ARCHITECTURE AUDIT_ARCH_AARCH64
#elif defined __ARMEL__
#define OWN_ARCHITECTURE AUDIT_ARCH_ARM
#endif

#ifdef SYS_mmap2
#define MMAP_CALL SYS_mmap2
#else
#define MMAP_CALL SYS_mmap
#endif

enum {
	MAX_BRANCHINGS = 32,
	MAX_STEPS = 1 << 16,
};

/*
 * The calls that an event, a fork, an exec or an exit may make. It does no harm if they only fail.
 */
static const int calls_while_recording[] = {
	SYS_close,	     SYS_faccessat,	 SYS_fgetxattr,
	SYS_futex,	     SYS_getcwd,	 ID_CALL(getegid),
	ID_CALL(geteuid),    ID_CALL(getgid),	 SYS_getpid,
	SYS_getppid,	     SYS_gettid,	 ID_CALL(getuid),
	SYS_lseek,	     SYS_madvise,	 SYS_msync,
	SYS_munmap,	     SYS_openat,	 SYS_ppoll,
	SYS_prctl,	     SYS_prlimit64,	 SYS_read,
	SYS_readlinkat,	     SYS_rt_sigprocmask, SYS_process_vm_readv,
	SYS_sigaltstack,     SYS_tgkill,	 SYS_mremap,
	MMAP_CALL,	     SYS_getcpu,
#ifdef SYS_newfstatat
	SYS_newfstatat,	     SYS_fstat,
#endif
#ifdef SYS_clock_gettime64
	SYS_clock_gettime64, /* many 32-bit boards need it to read the clock */
#endif
#ifdef SYS_statx
	SYS_statx,
#endif
};

/* The further calls that our library needs to start. These must succeed. */
static const int calls_at_start[] = { SYS_connect, SYS_mprotect, SYS_recvmsg, SYS_sendmsg,
				      SYS_socket };

static const int calls_for_locking[] = { SYS_mlock2, SYS_munlock, SYS_munlockall };

/* The calls that lttng-ust makes as it starts, also in a child, and when its buffers are full. */
static const int calls_of_lttng[] = {
	SYS_clone,	 SYS_connect, SYS_fcntl,   SYS_getdents64,	  SYS_membarrier,
	SYS_pipe2,	 SYS_recvmsg, SYS_sendmsg, SYS_sched_getaffinity, SYS_setsockopt,
	SYS_shutdown,	 SYS_socket,  SYS_write,   SYS_get_mempolicy,	  SYS_capget,
	SYS_getpeername,
#ifdef SYS_fcntl64
	SYS_fcntl64,
#endif
#ifdef SYS_poll
	SYS_poll,
#endif
};

/* The further calls that block tracking and the scan make. */
static const int calls_to_scan[] = {
	SYS_brk, SYS_getdents64, SYS_mincore, SYS_mprotect, SYS_rt_sigaction, SYS_rt_sigreturn,
};

/* perf_event_open is not listed, because the sampler never uses it under a filter. */
static const int calls_for_samples[] = {
	SYS_clock_gettime, SYS_rt_sigaction,  SYS_rt_sigreturn, SYS_rt_sigtimedwait,
	SYS_timer_create,  SYS_timer_settime, SYS_timer_delete, SYS_uname,
	SYS_mprotect,	   SYS_rt_sigpending, SYS_getdents64,
};

static const int calls_for_waits[] = { SYS_clock_gettime, SYS_getrusage };

/* Page faults need these, and the calls for samples and for waits. */
static const int calls_for_faults[] = { SYS_mlock, SYS_munlock, SYS_sched_getscheduler };

static bool bars_start, bars_lttng, bars_scan, bars_listing, bars_locking, bars_user_change;

/*
 * A vforked child shares its parent's variables. Through set_tid_address, the kernel clears this
 * one when the child execs or exits.
 */
static THREAD_LOCAL int bars_vforked_child;

struct value {
	uint32_t number;
	bool is_known;
};

struct filter_run {
	const struct sock_fprog *filter;
	int call;
	bool must_succeed;
	unsigned steps;
};

static struct value load_from_call(int call, uint32_t offset)
{
	/*
	 * The arguments that we know: socket's domain, and the protection and flags of pages_map.
	 */
	const union {
		uint64_t wide[2];
		uint32_t words[4];
	} of_socket = { { AF_UNIX } }, of_mmap = { { PROT_READ | PROT_WRITE, PRIVATE_PAGES } };
	uint32_t in_mmap = offset - offsetof(struct seccomp_data, args[2]);

	if (offset == offsetof(struct seccomp_data, nr))
		return (struct value){ call, true };
#ifdef OWN_ARCHITECTURE
	if (offset == offsetof(struct seccomp_data, arch))
		return (struct value){ OWN_ARCHITECTURE, true };
#endif
	/* Many filters forbid only network sockets, and allow AF_UNIX. */
	if (call == SYS_socket && offset - offsetof(struct seccomp_data, args) < sizeof(uint64_t))
		return (struct value){ of_socket.words[offset / sizeof(uint32_t) % 2], true };
	if (call == MMAP_CALL && in_mmap < sizeof(of_mmap))
		return (struct value){ of_mmap.words[in_mmap / sizeof(uint32_t)], true };
	return (struct value){ 0 };
}

static bool is_fatal(const struct filter_run *run, uint32_t verdict)
{
	uint32_t action = verdict & SECCOMP_RET_ACTION_FULL;

	return action != SECCOMP_RET_ALLOW && action != SECCOMP_RET_LOG &&
	       (action != SECCOMP_RET_ERRNO || run->must_succeed);
}

static bool holds(const struct sock_filter *step, uint32_t number)
{
	switch (BPF_OP(step->code)) {
	case BPF_JEQ:
		return number == step->k;
	case BPF_JGT:
		return number > step->k;
	case BPF_JGE:
		return number >= step->k;
	default:
		return number & step->k;
	}
}

/*
 * Interprets the BPF program. It takes both branches where a value is unknown. A path that it
 * cannot follow to the end counts as fatal.
 */
static bool may_be_fatal(struct filter_run *run, unsigned next, struct value value, int branchings)
{
	while (next < run->filter->len && run->steps++ < MAX_STEPS) {
		const struct sock_filter *step = &run->filter->filter[next++];

		if (step->code == (BPF_RET | BPF_K))
			return is_fatal(run, step->k);
		if (step->code == (BPF_RET | BPF_A))
			return !value.is_known || is_fatal(run, value.number);
		if (step->code == (BPF_JMP | BPF_JA)) {
			next += step->k;
		} else if (BPF_CLASS(step->code) == BPF_JMP) {
			bool is_decided = value.is_known && BPF_SRC(step->code) == BPF_K;

			if (!is_decided &&
			    (branchings == MAX_BRANCHINGS ||
			     may_be_fatal(run, next + step->jt, value, branchings + 1)))
				return true;
			next += is_decided && holds(step, value.number) ? step->jt : step->jf;
		} else if (step->code == (BPF_LD | BPF_W | BPF_ABS)) {
			value = load_from_call(run->call, step->k);
		} else if (step->code == (BPF_ALU | BPF_AND | BPF_K)) {
			value.number &= step->k;
		} else {
			value.is_known = false;
		}
	}
	return true;
}

static bool hinders_any(const struct sock_fprog *filter, const int *calls, size_t count,
			bool must_succeed)
{
	for (size_t i = 0; i < count; i++) {
		if (!filter ||
		    may_be_fatal(&(struct filter_run){ filter, calls[i], must_succeed, 0 }, 0,
				 (struct value){ 0 }, 0))
			return true;
	}
	return false;
}

static bool forbids_any(const struct sock_fprog *filter, const int *calls, size_t count)
{
	return hinders_any(filter, calls, count, false);
}

static bool forbids_timing(const struct sock_fprog *filter)
{
	const bool counts = thread_counters_are_on();

	return ((counts || cpu_sampler_is_on()) &&
		forbids_any(filter, calls_for_samples, ARRAY_SIZE(calls_for_samples))) ||
	       ((counts || waits_are_on()) &&
		forbids_any(filter, calls_for_waits, ARRAY_SIZE(calls_for_waits))) ||
	       (counts && forbids_any(filter, calls_for_faults, ARRAY_SIZE(calls_for_faults)));
}

static void stop_recording(void)
{
	recording_link_report(OBSTACLE_SECCOMP);
	time_recording_stop();
	write_gate_stop();
	watch_give_up();
	/* Drop root's pool now, since the process could not drop it later when it changes user. */
	if (recording_link.state && !bars_user_change && !recording_link_user())
		pool_change_drop();
}

void seccomp_consider(const struct sock_fprog *filter)
{
	const bool forbids_lttng = forbids_any(filter, calls_of_lttng, ARRAY_SIZE(calls_of_lttng));
	const bool forbids_user_change =
		forbids_any(filter, (const int[]){ ID_CALL(getresuid) }, 1);
	const bool forbids_recording =
		forbids_any(filter, calls_while_recording, ARRAY_SIZE(calls_while_recording)) ||
		forbids_timing(filter);
	const bool forbids_start =
		forbids_recording ||
		hinders_any(filter, calls_at_start, ARRAY_SIZE(calls_at_start), true) ||
		(forbids_lttng && recording_link.state && recording_link.state->preloads_lttng);

	if (write_gate_is_stopped() || bars_vforked_child)
		return;
	/* In a vforked child, the filter applies only to the child, which is about to exec. */
	if (!is_own_process()) {
		if ((bars_vforked_child = forbids_start || forbids_user_change))
			system_call(SYS_set_tid_address, &bars_vforked_child);
		return;
	}
	if (is_watching() && forbids_any(filter, calls_to_scan, ARRAY_SIZE(calls_to_scan))) {
		bars_scan = true;
		watch_give_up();
	}
	bars_listing |= forbids_any(filter, (const int[]){ SYS_getdents64 }, 1);
	bars_locking |= forbids_any(filter, calls_for_locking, ARRAY_SIZE(calls_for_locking));
	own_memory_would_be_locked &= !bars_locking;
	bars_lttng |= forbids_lttng || forbids_recording;
	bars_start |= forbids_start;
	if (forbids_recording ||
	    (forbids_user_change && !bars_user_change && !recording_link_user()))
		stop_recording();
	bars_user_change |= forbids_user_change;
}

bool seccomp_bars_start(void)
{
	return bars_start || bars_vforked_child;
}

bool seccomp_bars_vforked_child(void)
{
	return bars_vforked_child;
}

bool seccomp_bars_locking(void)
{
	return bars_locking;
}

bool seccomp_bars_user_change(void)
{
	return bars_user_change || bars_vforked_child;
}

bool seccomp_bars_lttng(void)
{
	return bars_lttng;
}

bool seccomp_bars_scan(void)
{
	return bars_scan;
}

bool seccomp_bars_listing(void)
{
	return bars_listing;
}
