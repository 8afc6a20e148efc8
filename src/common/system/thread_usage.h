/* SPDX-License-Identifier: MIT */
/* The kernel's counters for one thread. These functions are async-signal-safe. */
#ifndef COMMON_SYSTEM_THREAD_USAGE_H
#define COMMON_SYSTEM_THREAD_USAGE_H

#include <linux/posix_types.h>
#include <sys/resource.h>
#include <time.h>

#include "common/system/proc_lines.h"

struct thread_usage {
	uint64_t faults[2]; /* minor, and then major */
	uint64_t voluntary_switches, forced_switches;
	uint64_t cpu_time_at_switch; /* in nanoseconds, as of the last context switch or tick */
};

/* Reads the calling thread's counters. On failure it returns false, and leaves *ret alone. */
static inline bool thread_usage_read(struct thread_usage *ret)
{
	/* The kernel's struct rusage. libc's is longer when it is built with 64-bit time. */
	struct {
		__kernel_ulong_t user[2], system[2], memory[4], faults[2], others[6], switches[2];
	} usage;

	if (system_call(SYS_getrusage, (long) RUSAGE_THREAD, &usage))
		return false;
	*ret = (struct thread_usage){ { usage.faults[0], usage.faults[1] },
				      usage.switches[0],
				      usage.switches[1],
				      (usage.user[0] + usage.system[0]) * UINT64_C(1000000000) +
					      (usage.user[1] + usage.system[1]) * UINT64_C(1000) };
	return true;
}

/* Reads a CPU clock, which the vDSO does not serve. Returns nanoseconds, or 0 on failure. */
static inline uint64_t cpu_clock_read(clockid_t clock)
{
	long now[2] = { 0 };

	system_call(SYS_clock_gettime, (long) clock, now);
	return now[0] * UINT64_C(1000000000) + now[1];
}

/* Visits the lines of a thread's file in /proc. A tid of 0 stands for the calling thread. */
static inline bool thread_file_visit(int tid, const char *name,
				     void (*visit)(const char *line, void *data), void *data)
{
	char path[sizeof("/proc/self/task/4294967295/schedstat")], *end = path;

	end = tid ? string_append_decimal(string_append(end, "/proc/self/task/"), tid)
		  : string_append(end, "/proc/thread-self");
	*string_append(string_append(end, "/"), name) = '\0';
	return proc_lines_visit(path, visit, data);
}

/* A visitor for the file "status", which fills in the switches of a struct thread_usage. */
static inline void thread_usage_take_switches(const char *line, void *data)
{
	struct thread_usage *usage = data;

	proc_line_take_number(line, "voluntary_ctxt_switches:", &usage->voluntary_switches);
	proc_line_take_number(line, "nonvoluntary_ctxt_switches:", &usage->forced_switches);
}

/* schedstat has the time on a CPU, followed by the time in the run queue. */
static inline void take_run_delay(const char *line, void *ret)
{
	string_take_decimal(&line);
	proc_line_take_number(line, "", ret);
}

/* Returns the thread's total time in the run queue, or 0 if the kernel does not provide it. */
static inline uint64_t thread_run_delay(int tid)
{
	uint64_t delay = 0;

	thread_file_visit(tid, "schedstat", take_run_delay, &delay);
	return delay;
}

#endif
