/* SPDX-License-Identifier: MIT */
#include "tool/record/plan/event_sources.h"

#include "protocol/control/shared_state.h"
#include "protocol/events/descriptor_events.h"
#include "protocol/events/packed_sources.h"
#include "protocol/events/realtime_events.h"
#include "tool/record/plan/request.h"

#define TIME_PROVIDER "lttng_ust_callstack_time"

static bool is_unsampled(const struct request *request)
{
	return !request->sample_bytes;
}

/* The allocator's own total is compared with the recorded calls, so a filter would spoil it. */
static bool is_attached_and_unfiltered(const struct request *request)
{
	return request->pids.count && !request->filter;
}

/* clang-format off */
#define SWITCH(field) { offsetof(struct shared_state, field), sizeof((struct shared_state){ 0 }.field) }
#define VALUE(field) offsetof(struct request, field)

const struct event_source event_sources[] = {
	{ SOURCE_HEAP, { "heap", NULL, "record allocations and frees" },
	  .pattern_turns_on = SOURCE_HEAP,
	  .hook_switch = SWITCH(wants_heap),
	  .writes_totals = true,
	  .events = {
		{ "lttng_ust_libc", SOURCE_OF_CALLS, .applies = is_unsampled,
		  .all = "malloc calloc realloc memalign posix_memalign free", .free = "free",
		  .releasing = { { "free", "ptr" }, { "realloc", "in_ptr size ptr" } } },
		{ "lttng_ust_callstack_libc", .applies = is_unsampled, .alias = "lttng_ust_libc",
		  .all = "malloc memalign free", .free = "free", .releasing = { { "free", "ptr" } } },
		{ "lttng_ust_callstack_heap", .is_never_packed = true,
		  .all = "alloc free", .free = "free", .releasing = { { "free", "heap ptr" } } },
		/* A sample would seldom hold the block that an unjoined thread leaks. */
		{ "lttng_ust_callstack_thread", .applies = is_unsampled,
		  .all = "create release", .free = "release" },
		{ "lttng_ust_callstack_allocator", .applies = is_attached_and_unfiltered,
		  .unfiltered = "total" } } },

	{ SOURCE_HEAP_SAMPLES,
	  { "sample", "SIZE", "record about one allocation in every SIZE bytes, such as 512K" },
	  .implies = SOURCE_HEAP, .keeps_default = true, .pattern_turns_on = SOURCE_HEAP,
	  .hook_switch = SWITCH(sample_bytes), .value_offset = VALUE(sample_bytes),
	  .variable = "LTTNG_CALLSTACK_SAMPLE",
	  .may_be_silent = true,
	  /* If the filter drops an alloc, the process itself omits that block's other events. */
	  .events = { { "lttng_ust_callstack_sample", SOURCE_OF_SAMPLES, .filtered = "alloc",
			.free = "free", .stackless = "restate_begin restate_end live module" } } },

	{ SOURCE_SCAN, { "reachability", NULL, "at exit, find the blocks that nothing points to" },
	  .implies = SOURCE_HEAP, .keeps_default = true,
	  .conflicts = {
		{ "keep", "a block may be lost long before the exit, when its stack has been deleted" },
		{ "sample", "the scan must know every block" },
		{ "pid", "the scan must know every block" },
		{ "snapshot", "a block may be lost long before the exit, and a snapshot would lack its stack" },
		{ "print-script", "a process is scanned only under record itself" } },
	  .hook_switch = SWITCH(wants_scan),
	  .events = { { "lttng_ust_callstack_scan", SOURCE_OF_SCAN,
			.stackless = "lost end fork doubt" } } },

	{ SOURCE_FREE_STACKS, { "free-stacks", NULL, "record the stack of each free too" },
	  .implies = SOURCE_HEAP, .keeps_default = true,
	  .hook_switch = SWITCH(wants_free_stacks) },

	{ SOURCE_CPU, { "cpu", NULL, "sample each thread's stack by its CPU time" },
	  { "frequency", "HZ", "CPU samples per second of CPU time (default: 999)" },
	  .conflicts = {
		{ "print-script", "threads are sampled only under record itself" },
		{ "reachability", "each sample leaves the registers on the stack, where they would keep lost blocks alive" } },
	  .hook_switch = SWITCH(cpu_frequency), .value_offset = VALUE(frequency),
	  .may_be_silent = true, .writes_totals = true,
	  /* Readers assume that every declared event was recorded, so a wildcard would mislead. */
	  .events = { { TIME_PROVIDER, SOURCE_OF_CPU,
			.filtered = "sample unsampled", .unfiltered = "settings probe" } } },

	{ SOURCE_WAITS, { "waits", NULL, "record the calls that block" },
	  { "min-wait", "TIME", "the shortest wait to record (default: 100us)" },
	  .conflicts = { { "print-script", "calls are timed only under record itself" } },
	  .hook_switch = SWITCH(min_wait), .value_offset = VALUE(min_wait),
	  .may_be_silent = true, .writes_totals = true,
	  .events = { { TIME_PROVIDER, SOURCE_OF_WAITS,
			.filtered = "wait wait_begin", .unfiltered = "settings account release" } } },

	{ SOURCE_FAULTS, { "faults", NULL, "record page faults" },
	  .needs_packing = true,
	  .conflicts = {
		{ "reachability", "each fault leaves the registers on the stack, where they would keep lost blocks alive" } },
	  .hook_switch = SWITCH(wants_faults),
	  .may_be_silent = true, .writes_totals = true,
	  .events = { { REALTIME_PROVIDER, .packed_marker = SOURCE_OF_FAULTS } } },

	{ SOURCE_REALTIME,
	  { "realtime", NULL, "record allocations, locks, waits, system calls and page faults" },
	  .implies = SOURCE_HEAP | SOURCE_FREE_STACKS | SOURCE_WAITS | SOURCE_FAULTS,
	  .keeps_default = true, .needs_packing = true,
	  .conflicts = {
		{ "sample", "a verdict needs every allocation" },
		{ "reachability", "the scan's hooks take a lock in each allocation" },
		{ "locks", "--realtime records every lock already" },
		{ "unwinder", "libunwind takes locks, and frame pointers can miss the caller" } },
	  .hook_switch = SWITCH(wants_realtime),
	  .may_be_silent = true, .writes_totals = true,
	  .events = { { REALTIME_PROVIDER, .packed_marker = SOURCE_OF_REALTIME } } },

	{ SOURCE_LOCKS, { "locks", NULL, "record pthread mutexes" },
	  .wrapper = "liblttng-ust-pthread-wrapper.so.1",
	  .events = { { "lttng_ust_pthread",
			.all = "pthread_mutex_lock_req pthread_mutex_lock_acq "
			       "pthread_mutex_trylock pthread_mutex_unlock" } } },

	{ SOURCE_FUNCTIONS,
	  { "functions", NULL, "record function entries and exits (needs -finstrument-functions)" },
	  .wrapper = "liblttng-ust-cyg-profile.so.1",
	  .events = { { "lttng_ust_cyg_profile", .all = "func_entry func_exit" } } },

	{ SOURCE_MAPPINGS, { "mmap", NULL, "record mmap, munmap and mremap" },
	  .pattern_turns_on = SOURCE_MAPPINGS,
	  .hook_switch = SWITCH(wants_mappings),
	  .writes_totals = true,
	  .events = { { "lttng_ust_callstack_mmap", SOURCE_OF_MAPPINGS,
			.all = "mmap munmap mremap account",
			.releasing = { { "munmap", "addr length result" },
				       { "mremap", "old_addr old_length new_length flags ptr" },
				       { "account", "growth" } } } } },

	{ SOURCE_DESCRIPTORS, { "fds", NULL, "record the opening and closing of file descriptors" },
	  .conflicts = { { "print-script", "descriptors are followed only under record itself" } },
	  .hook_switch = SWITCH(wants_descriptors),
	  .may_be_silent = true,
	  /* A filter would drop closes, and so leave false leaks. */
	  .events = { { DESCRIPTOR_PROVIDER, SOURCE_OF_DESCRIPTORS,
			.unfiltered = "open close found checked" } } },

	{ SOURCE_PAGE_LISTS, { "resident", NULL, "note which pages are resident, to explain the RSS" },
	  .implies = SOURCE_HEAP | SOURCE_MAPPINGS, .keeps_default = true,
	  .needs_packer = true,
	  .conflicts = { { "print-script", "the pages are read by record itself" } },
	  .hook_switch = SWITCH(wants_page_lists),
	  .events = { { "lttng_ust_callstack_resident", .packed_marker = SOURCE_OF_PAGE_LISTS } } },

	{ 0 },
};
/* clang-format on */

uint64_t event_source_value(const struct event_source *source, const struct request *request)
{
	uint64_t value = 1;

	if (source->value_offset)
		memcpy(&value, (const char *) request + source->value_offset, sizeof(value));
	return value;
}

void event_sources_switch_on(unsigned ids, const struct request *request,
			     struct shared_state *state)
{
	for (EACH_SOURCE(source)) {
		const size_t size = ids & source->id ? source->hook_switch.size : 0;
		const uint64_t value = event_source_value(source, request);
		void *field = (char *) state + source->hook_switch.offset;

		if (size == sizeof(uint8_t))
			*(uint8_t *) field = value;
		else if (size == sizeof(uint32_t))
			*(uint32_t *) field = value;
		else if (size == sizeof(uint64_t))
			*(uint64_t *) field = value;
	}
}
