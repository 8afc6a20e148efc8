/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/time/waits/sleep_meter.h"

#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>

#include "common/system/thread_usage.h"
#include "recorder/hooks/time/cpu_clocks.h"
#include "recorder/output/write_gate.h"

enum {
	/*
	 * getrusage gives the CPU time as of the last context switch, which will do after a short
	 * call.
	 */
	LONGEST_SHORT_CALL = 100 * 1000,
	SWITCHES_THAT_TELL_A_THREAD = 100,
};

/* If the counters cannot be read, the result says that the thread has slept. */
static struct thread_usage read_counters(const struct sleep_meter *meter, int tid)
{
	struct thread_usage counters = { .voluntary_switches = meter->voluntary_switches + 1,
					 .forced_switches = meter->forced_switches };

	if (tid)
		thread_file_visit(tid, "status", thread_usage_take_switches, &counters);
	else
		thread_usage_read(&counters);
	return counters;
}

static void rebase(struct sleep_meter *meter, struct thread_usage counters, uint64_t now,
		   uint64_t cpu_time)
{
	meter->voluntary_switches = counters.voluntary_switches;
	meter->forced_switches = counters.forced_switches;
	meter->checked = meter->base_time = now;
	meter->base_cpu_time = cpu_time;
	meter->excused = 0;
}

static uint64_t less(uint64_t whole, uint64_t part)
{
	return whole > part ? whole - part : 0;
}

void sleep_meter_start(struct sleep_meter *meter, int tid, uint64_t now, uint64_t most_delay)
{
	meter->most_delay = most_delay ?: thread_run_delay(tid);
	rebase(meter, read_counters(meter, tid), now, cpu_time_of_thread(tid));
}

static bool has_switched(const struct sleep_meter *meter, struct thread_usage counters)
{
	return counters.voluntary_switches != meter->voluntary_switches ||
	       counters.forced_switches != meter->forced_switches;
}

bool sleep_meter_is_unchanged(struct sleep_meter *meter, uint64_t now)
{
	if (has_switched(meter, read_counters(meter, 0)))
		return false;
	meter->checked = now;
	meter->excused = 0;
	return true;
}

bool sleep_meter_check(struct sleep_meter *meter, int tid, uint64_t now, uint64_t threshold,
		       struct found_sleep *ret)
{
	const struct thread_usage counters = read_counters(meter, tid);
	const uint64_t cpu_time = cpu_time_of_thread(tid), earlier_delay = meter->most_delay;
	const uint64_t away =
		MIN(less(less(now, meter->base_time), less(cpu_time, meter->base_cpu_time)),
		    less(now, meter->checked));
	uint64_t delay;

	*ret = (struct found_sleep){ meter->checked, less(away, meter->excused),
				     counters.voluntary_switches - meter->voluntary_switches };
	meter->most_delay += away;
	if (ret->switches && ret->duration >= threshold &&
	    counters.forced_switches != meter->forced_switches && (delay = thread_run_delay(tid))) {
		ret->duration = less(ret->duration, less(delay, earlier_delay));
		meter->most_delay = delay;
	}
	if (!ret->switches || ret->duration < threshold)
		ret->duration = 0;
	rebase(meter, counters, now, cpu_time);
	return cpu_time;
}

/*
 * Whether the counters clearly belong to the same thread, which saves a getpid. A vforked child
 * shares this thread's variables, but its counters start at 0.
 */
static bool continues(const struct sleep_meter *meter, struct thread_usage counters)
{
	return meter->voluntary_switches >= SWITCHES_THAT_TELL_A_THREAD &&
	       counters.voluntary_switches - meter->voluntary_switches <= 1;
}

bool sleep_meter_pass_call(struct sleep_meter *meter, uint64_t now)
{
	const struct thread_usage counters = read_counters(meter, 0);
	const bool has_slept = counters.voluntary_switches != meter->voluntary_switches;
	const uint64_t duration = less(now, meter->checked);

	if (!has_switched(meter, counters)) {
		meter->checked = now;
		return false;
	}
	if (!continues(meter, counters) && !is_own_process())
		return false;
	meter->most_delay += duration;
	rebase(meter, counters, now,
	       duration <= LONGEST_SHORT_CALL ? counters.cpu_time_at_switch
					      : cpu_time_of_thread(0));
	return has_slept;
}

static void match_name(const char *name, void *ret)
{
	static const char ending[] = "-ust";
	const size_t length = strlen(name);

	*(bool *) ret = length >= strlen(ending) && !strcmp(name + length - strlen(ending), ending);
}

bool thread_is_lttngs(int tid)
{
	char name[16] = "";
	bool is_lttngs = false;

	if (tid)
		thread_file_visit(tid, "comm", match_name, &is_lttngs);
	else if (!system_call(SYS_prctl, (long) PR_GET_NAME, name, 0L, 0L, 0L))
		match_name(name, &is_lttngs);
	return is_lttngs;
}
