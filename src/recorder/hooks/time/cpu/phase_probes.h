/* SPDX-License-Identifier: MIT */
/*
 * Evidence of whether a thread keeps step with the kernel's tick. A loop that is paced by the clock
 * can be at the same point at every tick, and samples by the tick then see nothing else of it. Such
 * a loop reads the clock or sleeps. So a few of those calls, chosen by counting and not by time,
 * note where they are made and how long after a tick. If one place always comes at the same phase,
 * the reader knows of the lock-step.
 */
#ifndef RECORDER_HOOKS_TIME_CPU_PHASE_PROBES_H
#define RECORDER_HOOKS_TIME_CPU_PHASE_PROBES_H

#include "recorder/rebind/rebind.h"

void phase_probes_hook(struct dynamic_module *libc);

/*
 * For the handler of a sample by the tick alone. It records the thread's probes so far, and asks
 * for more. The hooks record nothing themselves, since an allocator may call them with its lock
 * held.
 */
void phase_probes_record(void);

#endif
