/* SPDX-License-Identifier: MIT */
#include "tool/read/decode/known_events.h"

#include <fnmatch.h>
#include <stddef.h>

#include "common/base/compiler.h"
#include "protocol/events/descriptor_events.h"
#include "protocol/events/heap_call.h"
#include "protocol/events/packed_sources.h"
#include "protocol/events/realtime_events.h"

#define LIBC "lttng_ust_?(callstack_)libc:"
#define MODULES "lttng_ust_@(statedump|lib):"
#define SAMPLE "lttng_ust_callstack_sample:"
#define FD DESCRIPTOR_PROVIDER ":"
#define REALTIME REALTIME_PROVIDER ":"
#define TIME "lttng_ust_callstack_time:"
#define RESIDENT "lttng_ust_callstack_resident:"

/* clang-format off */
#define READ_BLOCK(name) [ROLE_ADDRESS] = (name),
#define READ_OLD_BLOCK(name) [ROLE_OLD_ADDRESS] = (name),
#define READ_SIZE(name) [ROLE_SIZE] = (name),
#define READ_COUNT(name) [ROLE_COUNT] = (name),
#define READ_ALIGNMENT(name)
#define READ_ERROR(name) [ROLE_RESULT] = (name),
#define IN_ROLE(name, meaning) READ_##meaning(#name)

static const struct known_event known_events[] = {
	{ LIBC "free", EVENT_FREE, { FREE_FIELDS(IN_ROLE) } },
	{ LIBC "realloc", EVENT_REALLOC, { REALLOC_FIELDS(IN_ROLE) } },
	{ LIBC "posix_memalign", EVENT_ALLOC, { POSIX_MEMALIGN_FIELDS(IN_ROLE) } },
	{ LIBC "calloc", EVENT_ALLOC, { CALLOC_FIELDS(IN_ROLE) } },
	{ LIBC "*", EVENT_ALLOC, { MALLOC_FIELDS(IN_ROLE) } },
	{ (SAMPLE "alloc"), EVENT_ALLOC,
	  { [ROLE_ADDRESS] = "ptr", [ROLE_SIZE] = "size", [ROLE_INTERVAL] = "interval" } },
	{ (SAMPLE "free"), EVENT_FREE, { [ROLE_ADDRESS] = "ptr", [ROLE_FLAGS] = "is_temporary" } },
	{ (SAMPLE "restate_begin"), EVENT_RESTATEMENT,
	  { [ROLE_INTERVAL] = "interval", [ROLE_FLAGS] = "is_late" } },
	{ (SAMPLE "live"), EVENT_RESTATED_BLOCK,
	  { [ROLE_ADDRESS] = "ptr", [ROLE_SIZE] = "size", [ROLE_INTERVAL] = "interval",
	    [ROLE_AGE] = "age", [ROLE_OWNER] = "tid", [ROLE_FLAGS] = "stack_end",
	    [ROLE_NUMBERS] = "frames" } },
	{ (SAMPLE "restate_end"), EVENT_RESTATEMENT, { [ROLE_COUNT] = "count" } },
	{ "lttng_ust_callstack_heap:alloc", EVENT_ALLOC,
	  { [ROLE_ADDRESS] = "ptr", [ROLE_SIZE] = "size", [ROLE_TEXT] = "heap" } },
	{ "lttng_ust_callstack_heap:free", EVENT_FREE,
	  { [ROLE_ADDRESS] = "ptr", [ROLE_TEXT] = "heap" } },
	{ (FD "open"), EVENT_ALLOC, { [ROLE_DESCRIPTOR] = "fd" } },
	{ (FD "close"), EVENT_FREE, { [ROLE_DESCRIPTOR] = "fd", [ROLE_RESULT] = "error" } },
	{ (FD "found"), EVENT_ALLOC, { [ROLE_DESCRIPTOR] = "fd", [ROLE_FLAGS] = "state" } },
	{ (FD "checked"), EVENT_OTHER_BOOKKEEPING, { [ROLE_DESCRIPTOR] = "is_end", [ROLE_FLAGS] = "is_whole" } },
	{ "lttng_ust_callstack_mmap:mmap", EVENT_MMAP,
	  { [ROLE_ADDRESS] = "ptr", [ROLE_SIZE] = "length", [ROLE_FLAGS] = "flags" } },
	{ "lttng_ust_callstack_mmap:munmap", EVENT_MUNMAP,
	  { [ROLE_ADDRESS] = "addr", [ROLE_SIZE] = "length", [ROLE_RESULT] = "result" } },
	{ "lttng_ust_callstack_mmap:mremap", EVENT_MREMAP,
	  { [ROLE_ADDRESS] = "ptr", [ROLE_SIZE] = "new_length", [ROLE_OLD_ADDRESS] = "old_addr",
	    [ROLE_OLD_SIZE] = "old_length", [ROLE_FLAGS] = "flags" } },
	{ "lttng_ust_pthread:*_lock_req", EVENT_LOCK_REQUEST, { [INTO(wait.object)] = "mutex" } },
	{ "lttng_ust_pthread:*_lock_acq", EVENT_LOCK_ACQUIRED, { [INTO(wait.object)] = "mutex" } },
	{ "lttng_ust_pthread:*_trylock", EVENT_LOCK_ACQUIRED,
	  { [INTO(wait.object)] = "mutex", [INTO(wait.error)] = "status" } },
	{ "lttng_ust_pthread:*_unlock", EVENT_LOCK_RELEASE, { [INTO(wait.object)] = "mutex" } },
	{ (TIME "sample"), EVENT_CPU_SAMPLE,
	  { [AMOUNT_INTO(cpu_sample.duration)] = "weight", [INTO(cpu_sample.source)] = "source" } },
	{ (TIME "unsampled"), EVENT_CPU_SAMPLE, { [AMOUNT_INTO(cpu_sample.duration)] = "weight" } },
	{ (TIME "wait"), EVENT_WAIT,
	  { [INTO(wait.object)] = "object", [AMOUNT_INTO(wait.duration)] = "duration",
	    [ROLE_TEXT] = "call" } },
	{ (TIME "wait_begin"), EVENT_WAIT_BEGIN,
	  { [INTO(wait.object)] = "object", [ROLE_TEXT] = "call", [ROLE_AGE] = "age", [ROLE_OWNER] = "tid",
	    [ROLE_FLAGS] = (OPTIONAL "stack_end"), [ROLE_NUMBERS] = (OPTIONAL "frames") } },
	{ (TIME "account"), EVENT_WAIT_ACCOUNT,
	  { [ROLE_OWNER] = "tid", [AMOUNT_INTO(wait_account.asleep)] = "asleep",
	    [AMOUNT_INTO(wait_account.period)] = "period", [INTO(wait_account.flags)] = "flags" } },
	{ (TIME "probe"), EVENT_PHASE_PROBE,
	  { [INTO(phase_probe.place)] = "place", [AMOUNT_INTO(phase_probe.phase)] = "phase",
	    [AMOUNT_INTO(phase_probe.tick)] = "tick" } },
	{ "lttng_ust_callstack_mmap:account", EVENT_MAPPING_ACCOUNT,
	  { [AMOUNT_INTO(address_space_growth)] = "growth" } },
	{ "lttng_ust_callstack_allocator:total", EVENT_ALLOCATOR_TOTAL,
	  { [AMOUNT_INTO(allocator_total.before)] = "before",
	    [AMOUNT_INTO(allocator_total.in_use)] = "in_use",
	    [AMOUNT_INTO(allocator_total.thread_cache)] = "thread_cache" } },
	{ "lttng_ust_callstack_scan:fork", EVENT_SCAN_FORK,
	  { [INTO(scan_fork.id)] = "id", [INTO(scan_fork.origin)] = "origin" } },
	{ "lttng_ust_callstack_scan:doubt", EVENT_SCAN_DOUBT, { [ROLE_TEXT] = "allocator" } },
	{ (REALTIME "call"), EVENT_UNSAFE_CALL, { [ROLE_TEXT] = "call", [INTO(unsafe_call_kind)] = "kind" } },
	{ (REALTIME "?(late_)fault"), EVENT_FAULT,
	  { [INTO(fault.is_major)] = "is_major", [INTO(fault.instruction)] = (OPTIONAL "ip") } },
	{ (REALTIME "counters"), EVENT_COUNTERS,
	  { [ROLE_OWNER] = "tid", [AMOUNT_INTO(counters.cpu_time)] = "cpu_time",
	    [AMOUNT_INTO(counters.faults[0])] = "minor_faults",
	    [AMOUNT_INTO(counters.faults[1])] = "major_faults",
	    [AMOUNT_INTO(counters.sleeps)] = "sleeps", [INTO(counters.flags)] = "flags" } },
	{ (REALTIME "counters_unchanged"), EVENT_COUNTERS, { 0 } },
	{ (TIME "release"), EVENT_LOCK_RELEASE, { [INTO(wait.object)] = "object" } },
	{ (TIME "settings"), EVENT_OTHER_BOOKKEEPING,
	  { [ROLE_FREQUENCY] = "frequency", [ROLE_MIN_WAIT] = "min_wait" } },
	{ "lttng_ust_cyg_profile?(_fast):func_entry", EVENT_FUNCTION_ENTRY,
	  { [INTO(function.address)] = "addr" } },
	{ "lttng_ust_cyg_profile:func_exit", EVENT_FUNCTION_EXIT, { [INTO(function.address)] = "addr" } },
	{ "lttng_ust_cyg_profile_fast:func_exit", EVENT_FUNCTION_EXIT, { 0 } },
	{ "lttng_ust_callstack_thread:create", EVENT_THREAD_CREATE, { [INTO(thread_handle)] = "handle" } },
	{ "lttng_ust_callstack_thread:release", EVENT_THREAD_RELEASE, { [INTO(thread_handle)] = "handle" } },
	{ "lttng_ust_callstack_name:thread", EVENT_THREAD_NAME,
	  { [ROLE_OWNER] = "tid", [ROLE_TEXT] = "name" } },
	{ "lttng_ust_callstack_scan:lost", EVENT_SCAN, { [ROLE_NUMBERS] = "blocks" } },
	{ "lttng_ust_callstack_scan:end", EVENT_SCAN, { [ROLE_TEXT] = "failure" } },
	{ "lttng_ust_callstack:process", EVENT_PROCESS,
	  { [ROLE_IMAGE] = "image", [ROLE_PARENT] = "parent_pid", [ROLE_FORMAT] = "format",
	    [ROLE_INSTANCE] = (OPTIONAL "instance"), [ROLE_PAGE_SIZE] = (OPTIONAL "page_size"),
	    [ROLE_FLAGS] = (OPTIONAL "is_late") } },
	{ "lttng_ust_callstack:end", EVENT_PROCESS_END, { [ROLE_FLAGS] = "by_exec" } },
	{ "lttng_ust_callstack?(_sample):module", EVENT_MODULE,
	  { [ROLE_ADDRESS] = "start", [ROLE_SIZE] = "size", [ROLE_BIAS] = "bias",
	    [ROLE_TEXT] = "path", [ROLE_BYTES] = "build_id" } },
	{ (PACKED_RECORDS), EVENT_PACKED,
	  { [ROLE_TIME] = "time", [ROLE_SEQUENCE] = "sequence", [ROLE_CHECKSUM] = "checksum",
	    [ROLE_FLAGS] = "flags", [ROLE_BYTES] = "bytes" } },
	{ (PACKED_SOURCE_PROVIDER ":*"), EVENT_PACKED, { 0 } },
	{ (PACKED_FORMAT2_CALLS), EVENT_PACKED, { [ROLE_BYTES] = "bytes" } },
	{ (PACKED_GAP), EVENT_PACKED,
	  { [ROLE_FLAGS] = "is_whole_process", [ROLE_TEXT] = "cause", [ROLE_SECOND_TEXT] = "cure" } },
	{ "lttng_ust_statedump:start", EVENT_DUMP_START, { 0 } },
	{ "lttng_ust_statedump:end", EVENT_DUMP_END, { 0 } },
	{ "lttng_ust_statedump:procname", EVENT_DUMP_NAME, { [ROLE_TEXT] = "procname" } },
	{ "lttng_ust_statedump:bin_info", EVENT_DUMP_MODULE,
	  { [ROLE_ADDRESS] = "baddr", [ROLE_SIZE] = "memsz", [ROLE_TEXT] = "path",
	    [ROLE_IS_PIC] = "is_pic", [ROLE_HAS_BUILD_ID] = "has_build_id" } },
	{ "lttng_ust_lib:load", EVENT_LIBRARY_LOAD,
	  { [ROLE_ADDRESS] = "baddr", [ROLE_SIZE] = "memsz", [ROLE_TEXT] = "path",
	    [ROLE_HAS_BUILD_ID] = "has_build_id" } },
	{ "lttng_ust_lib:unload", EVENT_LIBRARY_UNLOAD, { [ROLE_ADDRESS] = "baddr" } },
	{ MODULES "build_id", EVENT_BUILD_ID, { [ROLE_ADDRESS] = "baddr", [ROLE_BYTES] = "build_id" } },
	{ "lttng_ust_@(statedump|lib|callstack):*", EVENT_OTHER_BOOKKEEPING, { 0 } },
	{ "lttng_ust_dl:@(build_id|debug_link)", EVENT_OTHER_BOOKKEEPING, { 0 } },

	{ (RESIDENT "size"), EVENT_RESIDENT_SIZE,
	  { [AMOUNT_INTO(resident_size.rss)] = "rss", [AMOUNT_INTO(resident_size.peak)] = "peak",
	    [INTO(resident_size.round)] = "round" } },
	{ (RESIDENT "page_list"), EVENT_PAGE_LIST,
	  { [INTO(page_list.round)] = "round", [AMOUNT_INTO(page_list.rss)] = "rss",
	    [AMOUNT_INTO(page_list.pss)] = "pss", [AMOUNT_INTO(page_list.buffers)] = "buffers",
	    [ROLE_TEXT] = "failure" } },
	{ (RESIDENT "region"), EVENT_PAGE_LIST_REGION,
	  { [INTO(region.start)] = "start", [AMOUNT_INTO(region.size)] = "size",
	    [AMOUNT_INTO(region.rss)] = "rss", [AMOUNT_INTO(region.pss)] = "pss",
	    [INTO(region.flags)] = "flags", [ROLE_TEXT] = "path" } },
	{ (RESIDENT "pages"), EVENT_PAGE_LIST_PAGES, { [INTO(pages.start)] = "start", [ROLE_BYTES] = "states" } },
	{ (RESIDENT "page_list_end"), EVENT_PAGE_LIST_END,
	  { [AMOUNT_INTO(page_list_end.swapped)] = "swapped", [AMOUNT_INTO(page_list_end.huge)] = "huge",
	    [AMOUNT_INTO(page_list_end.hugetlb)] = "hugetlb" } },
	{ (RESIDENT "fork"), EVENT_PAGE_LIST_FORK,
	  { [INTO(page_list_fork.id)] = "id", [INTO(page_list_fork.is_child)] = "is_child" } },
	{ (RESIDENT "tracer"), EVENT_TRACER_MEMORY,
	  { [INTO(tracer_memory.start)] = "start", [AMOUNT_INTO(tracer_memory.size)] = "size",
	    [INTO(tracer_memory.is_mapped)] = "is_mapped" } },
};

const struct known_context known_contexts[] = {
	{ ROLE_PID, "vpid" },
	{ ROLE_PID, "pid" },
	{ ROLE_TID, "vtid" },
	{ ROLE_TID, "tid" },
	{ ROLE_PID_NAMESPACE, "pid_ns" },
	{ ROLE_THREAD_NAME, "procname" },
	{ ROLE_KERNEL_STACK, "callstack_user" },
	{ 0 },
};
/* clang-format on */

const struct known_event *known_event_find(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(known_events); i++) {
		if (!fnmatch(known_events[i].pattern, name, FNM_EXTMATCH))
			return &known_events[i];
	}
	return NULL;
}
