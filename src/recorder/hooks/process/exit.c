/* SPDX-License-Identifier: MIT */
/* Hooks on the ways in which a process ends itself: exit, quick_exit and _exit. */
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
/* Declared without noreturn, so that the compiler can make the call a tail call. */
static void (*real_exit)(int status);

void process_emit_totals(void)
{
	time_recording_end_process();
	virtual_size_end();
}

void process_end(void)
{
	if (!is_own_process())
		return;
	write_gate_close(GATE_SHUT);
	process_emit_totals();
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
 * After this handler, exit only flushes the streams and calls _exit. The scan stops other threads
 * with their locks held, so it must come after the flush. In that case we do both steps here.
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

/* The first handler to be registered runs last, after the destructors of every library. */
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

/* The frames of exit have gaps, in which the scan would find stale words from earlier calls. */
static void hook_exit(int status)
{
	watch_wipe_stack();
	real_exit(status);
}

const struct hook exit_hooks_for_scan[] = { HOOK(exit), { 0 } };
