/* SPDX-License-Identifier: MIT */
#include "protocol/events/recorded_events.h"

/* clang-format off */
#define UNSIGNED(name) { #name, RECORDED_UNSIGNED }
#define SIGNED(name) { #name, RECORDED_SIGNED }
#define HEX(name) { #name, RECORDED_HEX }
#define TEXT(name) { #name, RECORDED_TEXT }
#define OURS "lttng_ust_callstack"

const struct recorded_description recorded_descriptions[RECORDED_TYPE_COUNT] = {
	[RECORDED_PROCESS] = { OURS ":process", false,
		{ HEX(image), SIGNED(parent_pid), UNSIGNED(format), HEX(instance),
		  UNSIGNED(page_size), UNSIGNED(is_late) } },
	[RECORDED_PROCESS_END] = { OURS ":end", false, { UNSIGNED(by_exec) } },
	[RECORDED_MODULE] = { OURS ":module", false,
		{ HEX(start), UNSIGNED(size), HEX(bias), TEXT(path), { "build_id", RECORDED_BYTES } } },
	[RECORDED_THREAD_CREATE] = { OURS "_thread:create", true, { HEX(handle) } },
	[RECORDED_THREAD_RELEASE] = { OURS "_thread:release", true, { HEX(handle) } },
	[RECORDED_THREAD_NAME] = { OURS "_name:thread", false, { SIGNED(tid), TEXT(name) } },
	[RECORDED_MMAP] = { OURS "_mmap:mmap", true,
		{ HEX(addr), UNSIGNED(length), HEX(prot), HEX(flags), SIGNED(fd), HEX(ptr) } },
	[RECORDED_MUNMAP] = { OURS "_mmap:munmap", true,
		{ HEX(addr), UNSIGNED(length), SIGNED(result) } },
	[RECORDED_MREMAP] = { OURS "_mmap:mremap", true,
		{ HEX(old_addr), UNSIGNED(old_length), UNSIGNED(new_length), HEX(flags), HEX(ptr) } },
	[RECORDED_SAMPLE_ALLOC] = { OURS "_sample:alloc", true,
		{ UNSIGNED(size), HEX(ptr), UNSIGNED(interval) } },
	[RECORDED_SAMPLE_FREE] = { OURS "_sample:free", true, { HEX(ptr), UNSIGNED(is_temporary) } },
	[RECORDED_RESTATE_BEGIN] = { OURS "_sample:restate_begin", false,
		{ UNSIGNED(interval), UNSIGNED(is_late) } },
	/* The stack is that of the allocation. The tracepoint has it in two more fields. */
	[RECORDED_SAMPLE_LIVE] = { OURS "_sample:live", true,
		{ UNSIGNED(size), HEX(ptr), UNSIGNED(interval), UNSIGNED(age), SIGNED(tid) } },
	[RECORDED_RESTATE_END] = { OURS "_sample:restate_end", false, { UNSIGNED(count) } },
	[RECORDED_TIME_SETTINGS] = { OURS "_time:settings", false,
		{ UNSIGNED(frequency), UNSIGNED(min_wait) } },
	[RECORDED_CPU_SAMPLE] = { OURS "_time:sample", true, { UNSIGNED(weight), UNSIGNED(source) } },
	[RECORDED_CPU_UNSAMPLED] = { OURS "_time:unsampled", false, { UNSIGNED(weight) } },
	[RECORDED_WAIT] = { OURS "_time:wait", true, { TEXT(call), HEX(object), UNSIGNED(duration) } },
	[RECORDED_LOCK_RELEASE] = { OURS "_time:release", true, { HEX(object) } },
	[RECORDED_SCAN_LOST] = { OURS "_scan:lost", false, { { "blocks", RECORDED_WORDS } } },
	[RECORDED_SCAN_END] = { OURS "_scan:end", false, { TEXT(failure) } },
	[RECORDED_FD_OPEN] = { OURS "_fd:open", true, { UNSIGNED(fd), TEXT(path) } },
	[RECORDED_FD_CLOSE] = { OURS "_fd:close", true, { UNSIGNED(fd), UNSIGNED(error) } },
	[RECORDED_FD_FOUND] = { OURS "_fd:found", false, { UNSIGNED(fd), UNSIGNED(state), TEXT(path) } },
	[RECORDED_FD_CHECKED] = { OURS "_fd:checked", false, { UNSIGNED(is_end), UNSIGNED(is_whole) } },
	/* As for a live sample, the tracepoint has the stack in two more fields. */
	[RECORDED_WAIT_BEGIN] = { OURS "_time:wait_begin", true,
		{ TEXT(call), HEX(object), UNSIGNED(age), SIGNED(tid) } },
	[RECORDED_WAIT_ACCOUNT] = { OURS "_time:account", false,
		{ SIGNED(tid), UNSIGNED(asleep), UNSIGNED(period), UNSIGNED(flags) } },
	[RECORDED_PHASE_PROBE] = { OURS "_time:probe", false,
		{ HEX(place), UNSIGNED(phase), UNSIGNED(tick) } },
	[RECORDED_MAPPING_ACCOUNT] = { OURS "_mmap:account", false, { UNSIGNED(growth) } },
	[RECORDED_ALLOCATOR_TOTAL] = { OURS "_allocator:total", false,
		{ UNSIGNED(before), UNSIGNED(in_use), UNSIGNED(thread_cache) } },
	[RECORDED_SCAN_FORK] = { OURS "_scan:fork", false, { HEX(id), HEX(origin) } },
	[RECORDED_SCAN_DOUBT] = { OURS "_scan:doubt", false, { TEXT(allocator) } },
	[RECORDED_UNSAFE_CALL] = { OURS "_realtime:call", true, { TEXT(call), UNSIGNED(kind) } },
	[RECORDED_FAULT] = { OURS "_realtime:fault", true, { HEX(address), UNSIGNED(is_major) } },
	[RECORDED_LATE_FAULT] = { OURS "_realtime:late_fault", false,
		{ HEX(address), UNSIGNED(is_major), HEX(ip) } },
	[RECORDED_COUNTERS] = { OURS "_realtime:counters", false,
		{ SIGNED(tid), UNSIGNED(cpu_time), UNSIGNED(minor_faults), UNSIGNED(major_faults),
		  UNSIGNED(sleeps), UNSIGNED(flags) } },
	[RECORDED_COUNTERS_UNCHANGED] = { OURS "_realtime:counters_unchanged", false, { { 0 } } },
};
/* clang-format on */
