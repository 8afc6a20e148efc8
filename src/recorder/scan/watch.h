/* SPDX-License-Identifier: MIT */
/*
 * Keeps the memory map (memory_map.h) up to date while the program runs, for the scan at its exit.
 * It also erases stale pointers, which would make lost blocks look reachable.
 */
#ifndef RECORDER_SCAN_WATCH_H
#define RECORDER_SCAN_WATCH_H

#include <pthread.h>

#include "recorder/rebind/dynamic_module.h"
#include "recorder/scan/memory_map.h"

/*
 * The type of malloc_usable_size. A program may use the whole usable size, so the map records it.
 */
typedef size_t usable_size_function(void *block);

struct watched_call {
	usable_size_function *usable_size;
	uintptr_t old;	 /* the block that the call frees or moves, or 0 */
	size_t old_size; /* 0 if that block is not in the map */
	bool is_moving;
};

/* The program break before the first allocation. */
extern HIDDEN uintptr_t watch_first_break;

/*
 * The name of the first allocator whose own memory the scan cannot recognise, or an empty string.
 */
extern HIDDEN char watch_unknown_allocator[64];

/* Call this before lttng-ust starts, because that starts the allocator. */
void watch_begin(void);

/* Stops the tracking permanently. The scan then reports that it could not run. */
void watch_give_up(void);

static inline bool is_watching(void)
{
	return memory_map.regions && !load_relaxed(&memory_map.is_incomplete);
}

/* Returns the allocator's malloc_usable_size. If it has none, this gives up and returns NULL. */
usable_size_function *watch_allocator(const struct dynamic_module *allocator);

/*
 * Call these around an allocator call. may_wipe says that the block's new bytes are uninitialised,
 * so that they may be zeroed.
 */
void watch_before_call(struct watched_call *call);
void watch_after_call(const struct watched_call *call, uintptr_t block, size_t size, bool may_wipe);

/*
 * Erases the stale pointers that recent calls have left below the stack pointer and in registers.
 */
void watch_wipe_stack(void);

/* Notes who owns a new mapping. Pass a NULL caller for the program's memory, and for an munmap. */
void watch_mapping(const void *start, size_t size, const void *caller);
void watch_break(const void *start, size_t size, const void *caller);

void watch_note_allocators_tls(uintptr_t descriptor);
bool watch_is_allocators_tls(uintptr_t descriptor, uintptr_t address);

/* Call this for a thread whose stack libc has allocated. */
void watch_thread(pthread_t thread, bool is_joinable, const void *function);
void watch_thread_release(pthread_t thread);

/*
 * Waits until no thread is inside realloc, and blocks any later realloc for ever. Returns false if
 * a thread does not leave realloc.
 */
bool watch_stop_moves(void);

#endif
