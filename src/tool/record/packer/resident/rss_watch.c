/* SPDX-License-Identifier: MIT */
#include "tool/record/packer/resident/rss_watch.h"

#include <stdio.h>
#include <sys/param.h>

#include "common/system/proc_lines.h"
#include "tool/record/packer/liveness.h"

enum {
	MILLISECOND = 1000 * 1000,
	READING_PERIOD = 100 * MILLISECOND,
	/* A page list at the peak needs to know soon that the size has stopped rising. */
	READING_PERIOD_FOR_PAGE_LISTS = 25 * MILLISECOND,
	/* A reading takes about a hundredth of this, so many processes are read less often. */
	PERIOD_PER_PROCESS = MILLISECOND,
	/* A size that has not changed is repeated, for a reader to compare with the heap. */
	REPEATING_PERIOD = 200 * MILLISECOND,
	MOST_PROCESSES = 1 << 16,
};

static void add(void *data, const struct packed_thread *thread, const struct pool_event *event)
{
	struct rss_watch *watch = data;
	const bool begins = event && event->type == RECORDED_PROCESS;
	struct watched_size *process;
	uint32_t place;

	if (event && !begins && event->type != RECORDED_PROCESS_END)
		return;
	place = hash_map_get(&watch->by_number, thread->process);
	if (!place && begins && watch->processes.count < MOST_PROCESSES) {
		vector_push(&watch->processes, (struct watched_size){ .thread = *thread });
		place = *hash_map_slot(&watch->by_number, thread->process) = watch->processes.count;
	}
	if (!place)
		return;
	process = &watch->processes.items[place - 1];
	process->latest_tid = thread->tid;
	process->has_new_records = watch->has_changed = true;
	if (event)
		process->has_ended = !begins;
}

static void take_sizes(const char *line, void *data)
{
	struct watched_size *process = data;

	proc_line_take_number(line, "VmRSS:", &process->rss);
	proc_line_take_number(line, "VmHWM:", &process->peak);
}

/* The status of a main thread that has exited has no sizes, so another thread's is tried too. */
static void read_size(struct watched_size *process)
{
	const int32_t threads[] = { process->thread.pid, process->latest_tid };

	process->rss = process->peak = 0;
	for (size_t i = 0; i < ARRAY_SIZE(threads) && !process->rss &&
			   process_is_in_our_namespace(&process->thread);
	     i++) {
		char path[64];

		snprintf(path, sizeof(path), "/proc/%d/task/%d/status", process->thread.pid,
			 threads[i]);
		proc_lines_visit(path, take_sizes, process);
	}
	process->rss <<= 10;
	process->peak <<= 10;
}

static bool has_new_size(const struct watched_size *process)
{
	return process->rss != process->told_rss || process->peak != process->told_peak;
}

/* Returns the sum of the sizes, and forgets the processes that have ended. */
static uint64_t read_sizes(struct rss_watch *watch)
{
	const size_t count = watch->processes.count;
	uint64_t sum = 0;

	watch->processes.count = 0;
	hash_map_deinit(&watch->by_number);
	for (size_t i = 0; i < count; i++) {
		struct watched_size process = watch->processes.items[i];

		if (!process.has_ended)
			read_size(&process);
		if (process.has_ended || (!process.rss && process_has_died(&process.thread))) {
			watch->has_changed = true;
			continue;
		}
		sum += process.rss;
		watch->has_changed |= process.rss && has_new_size(&process);
		watch->processes.items[watch->processes.count++] = process;
		*hash_map_slot(&watch->by_number, process.thread.process) = watch->processes.count;
	}
	return sum;
}

/* Nothing is written for a process that is idle, so that its trace does not grow. */
static bool is_worth_telling(const struct watched_size *process, uint64_t now)
{
	if (has_new_size(process))
		return now - process->told_time >= READING_PERIOD;
	return process->has_new_records && now - process->told_time >= REPEATING_PERIOD;
}

static void tell(struct watched_size *process, struct batch_writer *writer, uint64_t now,
		 uint64_t round)
{
	batch_writer_begin_run(writer, &process->thread, writer->earliest);
	batch_writer_add_event(
		writer,
		&(struct pool_event){ .type = RECORDED_RESIDENT_SIZE,
				      .numbers = { process->rss, process->peak, round } },
		writer->earliest);
	process->told_rss = process->rss;
	process->told_peak = process->peak;
	process->told_time = now;
	process->has_new_records = false;
}

static void end_sweep(void *data, struct batch_writer *writer, uint64_t now)
{
	struct rss_watch *watch = data;
	struct page_list_rounds *rounds = &watch->rounds;
	const uint64_t period = MAX(rounds->opener ? READING_PERIOD_FOR_PAGE_LISTS : READING_PERIOD,
				    watch->processes.count * PERIOD_PER_PROCESS);
	bool is_hurried, begins_round;
	uint64_t sum;

	page_list_rounds_write(rounds, writer, now);
	is_hurried = watch->is_hurried && !rounds->round;
	watch->is_hurried &= !is_hurried;
	/* The first reading is a period after the first process began, when it has more to show. */
	if (!watch->processes.count)
		watch->last_reading = now;
	if (!is_hurried && now - watch->last_reading < period)
		return;
	watch->last_reading = now;
	sum = read_sizes(watch);
	begins_round =
		rounds->opener && !rounds->round && watch->processes.count &&
		(page_list_rounds_are_due(rounds, now, sum, watch->has_changed) || is_hurried);
	vector_for_each(process, &watch->processes) {
		if (process->rss && (begins_round || is_hurried || is_worth_telling(process, now)))
			tell(process, writer, now, begins_round ? now : 0);
		if (begins_round)
			vector_push(&rounds->page_lists,
				    (struct page_list){ .thread = process->thread });
	}
	if (begins_round) {
		watch->has_changed = false;
		page_list_rounds_begin(rounds, now);
	}
}

void rss_watch_init(struct rss_watch *watch, int page_opener)
{
	*watch = (struct rss_watch){ .listener = { add, end_sweep, watch },
				     .rounds.opener = page_opener };
}

void rss_watch_hurry(struct rss_watch *watch)
{
	watch->is_hurried = true;
}

bool rss_watch_owes_page_list(const struct rss_watch *watch)
{
	return watch->rounds.opener && (watch->is_hurried || watch->rounds.round);
}
