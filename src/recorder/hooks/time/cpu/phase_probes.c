/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/time/cpu/phase_probes.h"

#include <lttng/ust-callstack.h>

#include "common/base/hash.h"
#include "common/system/ticks.h"
#include "recorder/hooks/time/cpu_clocks.h"
#include "recorder/hooks/time/time64.h"
#include "recorder/hooks/time/timed_threads.h"
#include "recorder/output/output.h"
#include "recorder/rebind/known_modules.h"

enum {
	FRAMES_OF_PLACE = 8,
	/*
	 * Probes are between one and this many ticks apart, so that their phases are independent.
	 */
	MOST_TICKS_APART = 4,
	MOST_CALLS_APART = 1 << 28,
};

/* The number of calls until the next probe, or 0 while no probe is wanted. */
static THREAD_LOCAL uint32_t calls_left;

static void count_anew(struct phase_probes *probes, uint64_t now)
{
	calls_left = 1 + hash_words(&(uintptr_t){ now }, 1, 0) % (probes->most_calls + 1);
}

static NOINLINE COLD void take_probe(void *caller)
{
	struct phase_probes *probes = own_timed_thread ? &own_timed_thread->probes : NULL;
	const uint64_t now = monotonic_nanoseconds(), tick = tick_nanoseconds;
	uintptr_t frames[FRAMES_OF_PLACE];
	uint64_t gap;

	if (!probes || probes->count == ARRAY_SIZE(probes->taken) || write_gate_is_stopped())
		return;
	gap = now - probes->last_time;
	if (gap < tick && probes->most_calls < MOST_CALLS_APART)
		probes->most_calls = 2 * probes->most_calls + 1;
	else if (gap > MOST_TICKS_APART * tick)
		probes->most_calls /= 2;
	if (gap >= tick && !is_tracer_code(caller)) {
		const size_t count = lttng_ust_callstack_capture(frames, ARRAY_SIZE(frames), NULL);
		const unsigned index = probes->count % ARRAY_SIZE(probes->taken);

		probes->taken[index].place = hash_words(frames, count, 0);
		probes->taken[index].phase = now % tick;
		signal_fence();
		probes->count = index + 1;
		probes->last_time = now;
	}
	count_anew(probes, now);
}

void phase_probes_record(void)
{
	struct phase_probes *probes = &own_timed_thread->probes;

	for (unsigned i = 0; i < probes->count; i++)
		OUTPUT_NUMBERS(RECORDED_PHASE_PROBE, NULL, probes->taken[i].place,
			       probes->taken[i].phase, tick_nanoseconds);
	probes->count = 0;
	if (!calls_left && tick_nanoseconds)
		count_anew(probes, monotonic_nanoseconds());
}

/* clang-format off */
#define PACING_CALLS(X) \
	X(clock_gettime) X(gettimeofday) X(clock_nanosleep) X(nanosleep) X(usleep) X(read) X(poll) \
	X(ppoll) X(select) X(pselect) X(epoll_wait) X(epoll_pwait) X(sigwait) X(sigwaitinfo) \
	X(sem_wait) X(pause) \
	IF_TIME64(X(__clock_gettime64) X(__gettimeofday64) X(__clock_nanosleep_time64) X(__nanosleep64))
/* clang-format on */

/* Where the hook ends in a tail call, it leaves no frame in a sample. */
#define DEFINE(function) \
	static uintptr_t (*real_##function)(long, long, long, long, long, long); \
	static uintptr_t hook_##function(long a, long b, long c, long d, long e, long f) \
	{ \
		if (unlikely(calls_left) && !--calls_left) \
			take_probe(CALLER()); \
		return after_passing_words(real_##function(a, b, c, d, e, f)); \
	}

PACING_CALLS(DEFINE)

#define LIST(function) HOOK(function),

void phase_probes_hook(struct dynamic_module *libc)
{
	static const struct hook hooks[] = { PACING_CALLS(LIST){ 0 } };

	rebind_definitions(libc, hooks);
}
