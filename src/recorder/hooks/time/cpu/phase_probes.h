/* SPDX-License-Identifier: MIT */
/*
 * Detects a thread that runs in lock-step with the kernel's tick. A loop that is paced by the clock
 * can be at the same point at every tick, and tick samples then miss the rest of the loop.
 *
 * Such a loop reads the clock or sleeps. So we pick a few of those calls, by counting calls and not
 * by time. Each picked call is a "probe", which notes a hash of its stack and its phase: the time
 * since the last tick. If one stack always has the same phase, the reader knows of the lock-step.
 */
#ifndef RECORDER_HOOKS_TIME_CPU_PHASE_PROBES_H
#define RECORDER_HOOKS_TIME_CPU_PHASE_PROBES_H

#include "recorder/rebind/rebind.h"

void phase_probes_hook(struct dynamic_module *libc);

/*
 * Emits the thread's probes so far, and schedules more. The signal handler calls this for a sample
 * whose source is SAMPLE_BY_TICK. The hooks emit nothing themselves, because an allocator may call
 * them with its lock held.
 */
void phase_probes_record(void);

#endif
