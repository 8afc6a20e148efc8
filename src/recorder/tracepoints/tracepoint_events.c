/* SPDX-License-Identifier: MIT */
/* Implements the event functions of output.h for the preload library, with tracepoints. */
#include "recorder/output/output.h"
#include "recorder/tracepoints/allocator_events.h"
#include "recorder/tracepoints/event_guard.h"
#include "recorder/tracepoints/fd_events.h"
#include "recorder/tracepoints/libc_events.h"
#include "recorder/tracepoints/mapping_events.h"
#include "recorder/tracepoints/name_events.h"
#include "recorder/tracepoints/sample_events.h"
#include "recorder/tracepoints/scan_events.h"
#include "recorder/tracepoints/supplement_events.h"
#include "recorder/tracepoints/thread_events.h"
#include "recorder/tracepoints/time_events.h"

#define POINTER(number) ((void *) (uintptr_t) (number))

void output_allocation(enum heap_event event, uintptr_t block, uintptr_t size, uintptr_t extra,
		       int error, void *caller)
{
	void *ptr = (void *) block;

	if (event == HEAP_MALLOC)
		FIRE(caller, lttng_ust_libc, malloc, size, ptr);
	else if (event == HEAP_CALLOC)
		FIRE(caller, lttng_ust_libc, calloc, extra, size, ptr);
	else if (event == HEAP_REALLOC)
		FIRE(caller, lttng_ust_libc, realloc, (void *) extra, size, ptr);
	else if (event == HEAP_OTHER_MALLOC)
		FIRE(caller, lttng_ust_callstack_libc, malloc, size, ptr);
	else if (event == HEAP_MEMALIGN)
		FIRE(caller, lttng_ust_libc, memalign, extra, size, ptr);
	else if (event == HEAP_POSIX_MEMALIGN)
		FIRE(caller, lttng_ust_libc, posix_memalign, ptr, extra, size, error);
	else
		FIRE(caller, lttng_ust_callstack_libc, memalign, extra, size, ptr);
}

void output_free(enum heap_event event, uintptr_t block, void *caller)
{
	if (event == HEAP_FREE)
		FIRE(caller, lttng_ust_libc, free, (void *) block);
	else
		FIRE(caller, lttng_ust_callstack_libc, free, (void *) block);
}

bool output_wants(enum recorded_type type)
{
	switch (type) {
	case RECORDED_THREAD_CREATE:
		return lttng_ust_tracepoint_enabled(lttng_ust_callstack_thread, create);
	case RECORDED_MMAP:
		return lttng_ust_tracepoint_enabled(lttng_ust_callstack_mmap, mmap);
	case RECORDED_MUNMAP:
		return lttng_ust_tracepoint_enabled(lttng_ust_callstack_mmap, munmap);
	case RECORDED_MREMAP:
		return lttng_ust_tracepoint_enabled(lttng_ust_callstack_mmap, mremap);
	default:
		return true;
	}
}

static void fire_mapping(enum recorded_type type, const uint64_t *numbers, void *caller)
{
	if (!event_guard_admits_mapping(caller))
		return;
	if (type == RECORDED_MMAP)
		FIRE(caller, lttng_ust_callstack_mmap, mmap, POINTER(numbers[0]), numbers[1],
		     (int) numbers[2], (int) numbers[3], (int) numbers[4], POINTER(numbers[5]));
	else if (type == RECORDED_MUNMAP)
		FIRE(caller, lttng_ust_callstack_mmap, munmap, POINTER(numbers[0]), numbers[1],
		     (int) numbers[2]);
	else
		FIRE(caller, lttng_ust_callstack_mmap, mremap, POINTER(numbers[0]), numbers[1],
		     numbers[2], (int) numbers[3], POINTER(numbers[4]));
}

static void fire_time(const struct recorded_event *event, void *caller)
{
	const uint64_t *numbers = event->numbers;

	if (event->type == RECORDED_TIME_SETTINGS)
		FIRE(caller, lttng_ust_callstack_time, settings, numbers[0], numbers[1]);
	else if (event->type == RECORDED_CPU_SAMPLE)
		FIRE(caller, lttng_ust_callstack_time, sample, numbers[0], numbers[1]);
	else if (event->type == RECORDED_CPU_UNSAMPLED)
		FIRE(caller, lttng_ust_callstack_time, unsampled, numbers[0]);
	else if (event->type == RECORDED_WAIT)
		FIRE(caller, lttng_ust_callstack_time, wait, event->text, numbers[0], numbers[1]);
	else if (event->type == RECORDED_WAIT_ACCOUNT)
		FIRE(caller, lttng_ust_callstack_time, account, (int32_t) numbers[0], numbers[1],
		     numbers[2], numbers[3]);
	else if (event->type == RECORDED_PHASE_PROBE)
		FIRE(caller, lttng_ust_callstack_time, probe, numbers[0], numbers[1], numbers[2]);
	else
		FIRE(caller, lttng_ust_callstack_time, release, numbers[0]);
}

static void fire_descriptor(const struct recorded_event *event, void *caller)
{
	const uint64_t *numbers = event->numbers;

	if (event->type == RECORDED_FD_OPEN)
		FIRE(caller, lttng_ust_callstack_fd, open, numbers[0], event->text);
	else if (event->type == RECORDED_FD_CLOSE)
		FIRE(caller, lttng_ust_callstack_fd, close, numbers[0], numbers[1]);
	else if (event->type == RECORDED_FD_FOUND)
		FIRE(caller, lttng_ust_callstack_fd, found, numbers[0], numbers[1], event->text);
	else
		FIRE(caller, lttng_ust_callstack_fd, checked, numbers[0], numbers[1]);
}

void output_event(const struct recorded_event *event, void *caller)
{
	const uint64_t *numbers = event->numbers;

	switch (event->type) {
	case RECORDED_THREAD_CREATE:
		FIRE(caller, lttng_ust_callstack_thread, create, numbers[0]);
		break;
	case RECORDED_THREAD_RELEASE:
		FIRE(caller, lttng_ust_callstack_thread, release, numbers[0]);
		break;
	case RECORDED_THREAD_NAME:
		FIRE(caller, lttng_ust_callstack_name, thread, (int) numbers[0], event->text);
		break;
	case RECORDED_MMAP ... RECORDED_MREMAP:
		fire_mapping(event->type, numbers, caller);
		break;
	case RECORDED_SAMPLE_FREE:
		FIRE(caller, lttng_ust_callstack_sample, free, POINTER(numbers[0]), numbers[1]);
		break;
	case RECORDED_TIME_SETTINGS ... RECORDED_LOCK_RELEASE:
	case RECORDED_WAIT_ACCOUNT:
	case RECORDED_PHASE_PROBE:
		fire_time(event, caller);
		break;
	case RECORDED_MAPPING_ACCOUNT:
		FIRE(caller, lttng_ust_callstack_mmap, account, numbers[0]);
		break;
	case RECORDED_FD_OPEN ... RECORDED_FD_CHECKED:
		fire_descriptor(event, caller);
		break;
	case RECORDED_SCAN_LOST:
		FIRE(caller, lttng_ust_callstack_scan, lost, event->array,
		     event->array_size / sizeof(uint64_t));
		break;
	case RECORDED_ALLOCATOR_TOTAL:
		FIRE(caller, lttng_ust_callstack_allocator, total, numbers[0], numbers[1],
		     numbers[2]);
		break;
	case RECORDED_SCAN_FORK:
		FIRE(caller, lttng_ust_callstack_scan, fork, numbers[0], numbers[1]);
		break;
	case RECORDED_SCAN_DOUBT:
		FIRE(caller, lttng_ust_callstack_scan, doubt, event->text);
		break;
	case RECORDED_SCAN_END:
		FIRE(caller, lttng_ust_callstack_scan, end, event->text);
		break;
	default:
		break;
	}
}

uint64_t output_draft_event(const struct recorded_event *event, void *caller)
{
	(void) event;
	return (uintptr_t) sample_stacks_store(caller);
}

bool output_withdraw_draft(uint64_t draft)
{
	(void) draft;
	return true;
}

void output_publish_draft(uint64_t draft, const struct recorded_event *event)
{
	FIRE(NULL, lttng_ust_callstack_time, wait_begin, event->text, event->numbers[0],
	     event->numbers[1], (int32_t) event->numbers[2], POINTER(draft));
}
