/* SPDX-License-Identifier: MIT */
#include "tool/record/packer/life_watch.h"

#include "protocol/events/wait_account.h"
#include "tool/record/packer/liveness.h"

enum {
	/* Each look costs a system call for each process, so many are looked at less often. */
	NANOSECONDS_BETWEEN_LOOKS = 10 * 1000 * 1000,
	NANOSECONDS_PER_PROCESS = 100 * 1000,
	MOST_PROCESSES = 1 << 20,
};

void life_watch_deinit(struct life_watch *watch)
{
	vector_deinit(&watch->lives);
	hash_map_deinit(&watch->by_number);
}

void life_watch_add(struct life_watch *watch, const struct packed_thread *thread,
		    const struct pool_event *event)
{
	const bool tells_of_waits =
		event->type == RECORDED_WAIT_BEGIN || event->type == RECORDED_WAIT_ACCOUNT;
	uint32_t place;

	if (!tells_of_waits && event->type != RECORDED_PROCESS_END)
		return;
	place = hash_map_get(&watch->by_number, thread->process);
	if (place) {
		watch->lives.items[place - 1].has_ended = !tells_of_waits;
	} else if (tells_of_waits && watch->lives.count < MOST_PROCESSES) {
		struct watched_life life = { .main_thread = *thread };

		life.main_thread.tid = thread->pid;
		vector_push(&watch->lives, life);
		*hash_map_slot(&watch->by_number, thread->process) = watch->lives.count;
	}
}

static void tell(struct batch_writer *writer, const struct packed_thread *thread, unsigned flags)
{
	batch_writer_begin_run(writer, thread, writer->earliest);
	batch_writer_add_event(writer,
			       &(struct pool_event){ .type = RECORDED_WAIT_ACCOUNT,
						     .numbers = { 0, 0, 0, flags } },
			       writer->earliest);
}

void life_watch_look(struct life_watch *watch, struct batch_writer *writer, uint64_t now,
		     bool is_draining)
{
	const size_t count = watch->lives.count;

	if (!count ||
	    (!is_draining &&
	     now - watch->last_look < NANOSECONDS_BETWEEN_LOOKS + count * NANOSECONDS_PER_PROCESS))
		return;
	watch->last_look = now;
	watch->lives.count = 0;
	hash_map_deinit(&watch->by_number);
	for (size_t i = 0; i < count; i++) {
		const struct watched_life life = watch->lives.items[i];

		if (life.has_ended)
			continue;
		if (process_has_died(&life.main_thread)) {
			tell(writer, &life.main_thread, ACCOUNT_IS_SIGN_OF_LIFE | ACCOUNT_IS_LAST);
			continue;
		}
		watch->lives.items[watch->lives.count++] = life;
		*hash_map_slot(&watch->by_number, life.main_thread.process) = watch->lives.count;
	}
	if (is_draining && watch->lives.count)
		tell(writer, &watch->lives.items[0].main_thread, ACCOUNT_IS_SIGN_OF_LIFE);
}
