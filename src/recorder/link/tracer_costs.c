/* SPDX-License-Identifier: MIT */
#include "recorder/link/tracer_costs.h"

/* MADV_POPULATE_READ and MADV_POPULATE_WRITE, from Linux 5.14 on. */
enum {
	POPULATE_FOR_READING = 22,
	POPULATE_FOR_WRITING = 23,
};

THREAD_LOCAL struct thread_usage *explained_usage;
bool tracer_prefaults;

void tracer_costs_excuse_since(const struct thread_usage *before)
{
	struct thread_usage now;

	if (!explained_usage || !thread_usage_read(&now))
		return;
	for (int kind = 0; kind < 2; kind++)
		explained_usage->faults[kind] += now.faults[kind] - before->faults[kind];
	explained_usage->voluntary_switches += now.voluntary_switches - before->voluntary_switches;
}

void tracer_prefault(uintptr_t start, size_t size, bool for_writing)
{
	const uintptr_t first = start & -(uintptr_t) getpagesize();
	struct thread_usage before;
	const bool is_counted = explained_usage && thread_usage_read(&before);

	size += start - first;
	/*
	 * An older kernel faults pages in only to lock them. Unlocking is safe for writable memory,
	 * which is always the tracer's own. Other pages may be the program's, and locked by it.
	 */
	if (system_call(SYS_madvise, first, size,
			(long) (for_writing ? POPULATE_FOR_WRITING : POPULATE_FOR_READING)) ==
		    -EINVAL &&
	    for_writing && !system_call(SYS_mlock, first, size))
		system_call(SYS_munlock, first, size);
	if (is_counted)
		tracer_costs_excuse_since(&before);
}
