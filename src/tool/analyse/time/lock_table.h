/* SPDX-License-Identifier: MIT */
/* Tracks which thread holds each lock of a trace, and which released it last. */
#ifndef TOOL_ANALYSE_TIME_LOCK_TABLE_H
#define TOOL_ANALYSE_TIME_LOCK_TABLE_H

#include "tool/model/event.h"
#include "tool/model/process.h"

struct lock {
	const struct thread *holder; /* or NULL */
	unsigned depth;		     /* how often the holder has taken a recursive lock */
	int64_t since;		     /* when the holder last changed */
	int64_t time_held;	     /* by any thread, up to `since` */
	const struct thread *releaser;
	int64_t release_time;
	uint32_t release_stack;
};

/* A zeroed table is empty. */
struct lock_table {
	VECTOR(struct lock) locks;
	struct hash_map by_key; /* index + 1 */
};

void lock_table_deinit(struct lock_table *table);

/* Returns the lock that the event is about. The pointer is valid until the next call. */
struct lock *lock_table_get(struct lock_table *table, const struct event *event);

/* Returns the stack at which another thread has released the event's lock since that time, or 0. */
uint32_t lock_table_holder_since(const struct lock_table *table, const struct event *event,
				 int64_t time);

void lock_acquire(struct lock *lock, const struct event *event);
void lock_release(struct lock *lock, const struct event *event);

/* Reads a clock that advances only while a thread other than the asker holds the lock. */
int64_t lock_time_held(const struct lock *lock, const struct thread *asker, int64_t now);

struct profile;

/* The table that the profile's analyser of locks keeps. */
const struct lock_table *locks_of(const struct profile *profile);

#endif
