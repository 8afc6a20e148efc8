/* SPDX-License-Identifier: MIT */
#include "tool/analyse/time/lock_table.h"

void lock_table_deinit(struct lock_table *table)
{
	vector_deinit(&table->locks);
	hash_map_deinit(&table->by_key);
}

static uint64_t key_of(const struct event *event)
{
	return event->wait.object ^ hash_number(event->thread->process->number);
}

struct lock *lock_table_get(struct lock_table *table, const struct event *event)
{
	uint32_t *number = hash_map_slot(&table->by_key, key_of(event));

	if (!*number) {
		vector_push(&table->locks, (struct lock){ .since = event->time });
		*number = table->locks.count;
	}
	return &table->locks.items[*number - 1];
}

uint32_t lock_table_holder_since(const struct lock_table *table, const struct event *event,
				 int64_t time)
{
	uint32_t number = hash_map_get(&table->by_key, key_of(event));
	const struct lock *lock = number ? &table->locks.items[number - 1] : NULL;

	return lock && lock->releaser != event->thread && lock->release_time >= time
		       ? lock->release_stack
		       : 0;
}

int64_t lock_time_held(const struct lock *lock, const struct thread *asker, int64_t now)
{
	return lock->time_held + (lock->holder && lock->holder != asker ? now - lock->since : 0);
}

/* An unlock is recorded after the fact, so the next holder's event may come first. */
void lock_acquire(struct lock *lock, const struct event *event)
{
	if (lock->holder == event->thread) {
		lock->depth++;
		return;
	}
	lock->time_held = lock_time_held(lock, NULL, event->time);
	lock->since = event->time;
	lock->holder = event->thread;
	lock->depth = 1;
}

void lock_release(struct lock *lock, const struct event *event)
{
	lock->releaser = event->thread;
	lock->release_time = event->time;
	lock->release_stack = event->stack;
	/* With no holder, it was taken unseen: before the trace, or inside pthread_cond_wait. */
	if (lock->holder && (lock->holder != event->thread || --lock->depth))
		return;
	lock->time_held += event->time - lock->since;
	lock->since = event->time;
	lock->holder = NULL;
}
