/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/process/page_list_events.h"

#include "recorder/link/own_memory.h"
#include "recorder/link/recording_link.h"
#include "recorder/output/output.h"

/* 0 in a child that was forked by a direct system call, which no hook has seen. */
static THREAD_LOCAL uint64_t fork_under_way;

/* A forked child must tell of no memory until it has begun to write under its own pid. */
static int telling_pid;

static bool is_wanted(void)
{
	const struct shared_state *state = recording_link_state();

	return !output_fires_tracepoints && state && state->wants_page_lists;
}

static void tell_of_memory(uintptr_t start, size_t size, bool is_mapped)
{
	if (is_wanted() && load_relaxed(&telling_pid) == recording_link.pid)
		OUTPUT_NUMBERS(RECORDED_TRACER_MEMORY, NULL, start, size, is_mapped);
}

void page_list_events_begin(void)
{
	if (!is_wanted())
		return;
	store_relaxed(&telling_pid, recording_link.pid);
	store_relaxed(&own_memory_observer, tell_of_memory);
	own_memory_visit(tell_of_memory);
}

void page_list_events_before_fork(void)
{
	static uint32_t forks;

	if (!is_wanted())
		return;
	fork_under_way = (uint64_t) recording_link.pid << 32 |
			 __atomic_add_fetch(&forks, 1, __ATOMIC_RELAXED);
	OUTPUT_NUMBERS(RECORDED_PAGE_LIST_FORK, NULL, fork_under_way, false);
}

void page_list_events_after_fork(void)
{
	fork_under_way = 0;
}

void page_list_events_begin_child(void)
{
	if (fork_under_way && is_wanted())
		OUTPUT_NUMBERS(RECORDED_PAGE_LIST_FORK, NULL, fork_under_way, true);
	page_list_events_begin();
}
