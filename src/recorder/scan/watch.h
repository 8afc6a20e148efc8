/* SPDX-License-Identifier: MIT */
/* Keeps the memory map up to date while the program runs, for the scan at its end. */
#ifndef RECORDER_SCAN_WATCH_H
#define RECORDER_SCAN_WATCH_H

#include <pthread.h>

#include "recorder/rebind/dynamic_module.h"
#include "recorder/scan/memory_map.h"

/* A program may use all of this much, so it is the size that counts here. */
typedef size_t usable_size_function(void *block);

struct watched_call {
	usable_size_function *usable_size;
	uintptr_t old;	 /* the block that it frees or moves, or 0 */
	size_t old_size; /* 0 if we do not know that block */
	bool is_moving;
};

/* Where the break was before anything had allocated. */
extern HIDDEN uintptr_t watch_first_break;

/* The first allocator whose own memory the scan cannot tell from the program's, or empty. */
extern HIDDEN char watch_unknown_allocator[64];

/* Call it before the tracer starts, since that starts the allocator. */
void watch_begin(void);

/* For good. The scan then says that it could not be made. */
void watch_give_up(void);

static inline bool is_watching(void)
{
	return memory_map.regions && !load_relaxed(&memory_map.is_incomplete);
}

/* If the allocator has none, it gives up and returns NULL. */
usable_size_function *watch_allocator(const struct dynamic_module *allocator);

/* Around a call of an allocator. may_wipe says that the program has yet to fill the new bytes. */
void watch_before_call(struct watched_call *call);
void watch_after_call(const struct watched_call *call, uintptr_t block, size_t size, bool may_wipe);

/* Erases what the calls just made have left below the stack pointer, and in registers. */
void watch_wipe_stack(void);

/* A null caller stands for the program, and for an unmapping. */
void watch_mapping(const void *start, size_t size, const void *caller);
void watch_break(const void *start, size_t size, const void *caller);

void watch_note_allocators_tls(uintptr_t descriptor);
bool watch_is_allocators_tls(uintptr_t descriptor, uintptr_t address);

/* For a thread whose stack libc made. */
void watch_thread(pthread_t thread, bool is_joinable, const void *function);
void watch_thread_release(pthread_t thread);

/* Keeps other threads out of realloc for good, and waits for those in it. False if they stay. */
bool watch_stop_moves(void);

#endif
