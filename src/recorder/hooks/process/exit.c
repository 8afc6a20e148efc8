/* SPDX-License-Identifier: MIT */
/* The ways in which a process ends by itself. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "recorder/hooks/descriptors/descriptors.h"
#include "recorder/hooks/process/process_hooks.h"
#include "recorder/hooks/process/virtual_size.h"
#include "recorder/hooks/seccomp/seccomp.h"
#include "recorder/hooks/time/time_recording.h"
#include "recorder/output/output.h"
#include "recorder/output/write_gate.h"
#include "recorder/scan/scan.h"
#include "recorder/scan/watch.h"
#include "recorder/ust/lttng.h"

HOOKED(_exit);
/* Without the promise that it never returns, so that the call of it can be a jump. */
static void (*real_exit)(int status);

void process_end(void)
{
	if (!is_own_process())
		return;
	write_gate_close(GATE_SHUT);
	time_recording_end_process();
	virtual_size_end();
	descriptors_check();
	if (seccomp_bars_scan()) {
		scan_excuse("has a seccomp filter that forbids the scan's system calls");
	} else if (recording_link.state && recording_link.state->wants_scan) {
		watch_wipe_stack();
		scan_process(!is_single_threaded());
	}
	output_end_process(ENDING_EXIT);
	lttng_end(false);
}

/*
 * All that exit has left to do is fcloseall and _exit. The scan stops the other threads with the
 * locks that they hold, so it goes between the two.
 */
static void end_on_exit(int status, void *unused)
{
	bool stops_threads = is_watching() && !is_single_threaded() && is_own_process();

	(void) unused;
	if (stops_threads)
		fcloseall();
	process_end();
	if (stops_threads)
		real__exit(status);
	if (is_own_process()) {
		output_finish();
		lttng_end(true);
	}
}

/* The first handler to be added is the last to run, after the destructors of every library. */
void exit_prepare(void)
{
	on_exit(end_on_exit, NULL);
	at_quick_exit(process_end);
}

static void hook__exit(int status)
{
	process_end();
	real__exit(status);
}

const struct hook exit_hooks[] = {
	HOOK(_exit),
	{ .name = "_Exit", .replacement = hook__exit },
	{ 0 },
};

/* The frames of exit have gaps, in which the words of calls that have returned would show. */
static void hook_exit(int status)
{
	watch_wipe_stack();
	real_exit(status);
}

const struct hook exit_hooks_for_scan[] = { HOOK(exit), { 0 } };
