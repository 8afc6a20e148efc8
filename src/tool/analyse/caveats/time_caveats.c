/* SPDX-License-Identifier: MIT */
/* The caveats about waits and CPU time. */
#include <inttypes.h>
#include <string.h>

#include "tool/analyse/caveats/caveats.h"
#include "tool/base/util/size.h"

#define DURATION(nanoseconds) duration_for_reading(nanoseconds).text

/* From an event to itself, the last stretch never ends. */
static bool has_open_stretch(const struct selector *selector)
{
	const struct selection *selection = selector->selection;

	return selection->opening_event && selector->stretches.unended &&
	       strcmp(selection->opening_event, selection->closing_event) != 0;
}

static void check_accounts(caveat_list *caveats, const struct sums *sums)
{
	const struct leftover leftover = sums->profile->leftover_of_waits;
	const int64_t whole = sums->totals[MEASURE_WAIT];

	if (leftover.counted || leftover.possible)
		caveats_add_leftover(
			caveats, "unattributed", leftover, whole,
			xformat("By the kernel's account, the threads slept for up to %s outside the calls that --waits knows, as for a page fault or in a direct system call. That is [unattributed], and %s. 'record --kernel sched_switch' shows where.",
				DURATION(leftover.counted + leftover.possible),
				leftover.possible ? "may belong to this selection"
						  : "has no stack"));
	if (sums->unchecked_time)
		caveats_add_leftover(
			caveats, "unchecked", (struct leftover){ 0, sums->unchecked_time }, whole,
			xformat("The trace lacks the kernel's account of the last %s of some threads, which were killed or ran on. They may have slept in that time. Let the program exit, or leave that time out with --end.",
				DURATION(sums->unchecked_time)));
}

void caveats_of_waits(caveat_list *caveats, const struct sums *sums)
{
	if (sums->idle_time) {
		caveats_add(
			caveats, "idle-threads", DOUBT_NONE,
			"The time for which threads idled in a pool is left out. --all includes it, as do --between, --tid and --focus.");
		caveats->items[caveats->count - 1].margin_above = sums->idle_time;
	}
	if (!sums->trace->has_wait_accounts)
		caveats_add(
			caveats, "unchecked", DOUBT_MAY_BE_HIGHER,
			"The trace lacks the kernel's account of the threads, so it has no wait that never returned, nor any inside libc. Record it again with this release.");
	else
		check_accounts(caveats, sums);
	if (has_open_stretch(&sums->profile->selector))
		caveats_add(
			caveats, "open-stretch", DOUBT_MAY_BE_HIGHER,
			"A stretch of --between never ended, so its thread may have been blocked for longer than the trace shows. --each shows which it is.");
}

void caveats_of_cpu(caveat_list *caveats, const struct sums *sums)
{
	const struct profile *profile = sums->profile;
	const int64_t in_step = lock_step_time(&profile->lock_step);
	const int64_t whole = MAX(profile->cpu_time_of_processes, sums->totals[MEASURE_CPU]);

	if (profile->unselected_unsampled_time)
		caveats_add_leftover(
			caveats, "unsampled",
			(struct leftover){ 0, profile->unselected_unsampled_time }, whole,
			xformat("No sample stands for %s of the CPU time. That is [unsampled], and may belong to this selection.",
				DURATION(profile->unselected_unsampled_time)));
	if (!in_step)
		return;
	caveats_add_leftover(
		caveats, "lock-step", (struct leftover){ in_step, 0 }, whole,
		xformat("A thread that used %s keeps step with the kernel's tick, so its samples fall at the same points of each cycle. Its total is right, but not its stacks' shares. Allow perf events (see 'lttng-callstack doctor'), or give its loop a period that is no simple fraction of the tick's.",
			DURATION(in_step)));
	/* Only a selection that splits a thread's time depends on where the samples fell. */
	caveats->items[caveats->count - 1].excess =
		caveats->items[caveats->count - 1].margin_above =
			selection_splits_threads(profile->selector.selection) ? in_step : 0;
}
