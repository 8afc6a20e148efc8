/* SPDX-License-Identifier: MIT */
/*
 * The program that takes what recorded threads have written to the pool, and hands it to LTTng in
 * compressed events. record starts it, and gives it the orders of packer_protocol.h.
 */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/system/ticks.h"
#include "protocol/control/packer_protocol.h"
#include "protocol/control/pool_request.h"
#include "tool/base/util/message.h"
#include "tool/record/packer/packer_tracepoints.h"
#include "tool/record/packer/resident/rss_watch.h"
#include "tool/record/packer/source_tracepoints.h"
#include "tool/record/packer/sweep.h"
#include "tool/record/packer/tick_scale.h"

enum {
	SIGN_OF_LIFE_NANOSECONDS = 1000 * 1000 * 1000,
	/* Well below the time after which record takes the packer for stuck. */
	PAGE_LIST_PATIENCE_NANOSECONDS = 2000 * 1000 * 1000,
	STATUS_FAILED = 2,
};

static void tell_progress(const struct sweeper *sweeper, bool is_answer)
{
	struct packer_progress progress = { sweeper->writer.bytes_written,
					    sweeper->writer.program_events, is_answer };

	send(STDIN_FILENO, &progress, sizeof(progress), MSG_NOSIGNAL | MSG_DONTWAIT);
}

/* When the packer last looked for an order. */
static uint64_t last_look;

/* A large pool can take long to write, so send progress, lest record take that for a stall. */
static void write_packed(void *sweeper, const struct packed_event *packed)
{
	lttng_ust_tracepoint(lttng_ust_callstack_packed, records, packed);
	if (monotonic_nanoseconds() - last_look > SIGN_OF_LIFE_NANOSECONDS) {
		last_look = monotonic_nanoseconds();
		tell_progress(sweeper, false);
	}
}

static void write_gap(bool is_whole_process, const char *cause, const char *cure)
{
	lttng_ust_tracepoint(lttng_ust_callstack_packed, gap, is_whole_process, cause, cure);
}

/* Gives up after so many nanoseconds, unless that is negative. */
static bool wait_for_order(long nanoseconds)
{
	const struct timespec patience = { .tv_nsec = nanoseconds };
	const int count = ppoll(&(struct pollfd){ STDIN_FILENO, POLLIN, 0 }, 1,
				nanoseconds < 0 ? NULL : &patience, NULL);

	last_look = monotonic_nanoseconds();
	return count > 0;
}

/*
 * Returns 1 for an order, 0 once record has shut the socket down or has died, and -1 after an
 * error. *ret_pool is NULL unless a pool's file descriptor came with the order.
 */
static int receive_order(struct packer_order *ret, struct shared_file **ret_pool,
			 size_t *ret_slab_count)
{
	struct stat status;
	ssize_t size;
	int file;

	*ret = (struct packer_order){ 0 };
	*ret_pool = NULL;
	while (!wait_for_order(-1))
		continue;
	size = descriptor_receive(STDIN_FILENO, ret, sizeof(*ret), &file);
	ret->cause[sizeof(ret->cause) - 1] = ret->cure[sizeof(ret->cure) - 1] = '\0';
	if (file < 0)
		return size > 0;
	if (fstat(file, &status) || (*ret_pool = mmap(NULL, status.st_size, PROT_READ | PROT_WRITE,
						      MAP_SHARED, file, 0)) == MAP_FAILED) {
		message_error("cannot map a pool: %s", strerror(errno));
		return -1;
	}
	*ret_slab_count = shared_file_slab_count(status.st_size);
	close(file);
	return 1;
}

static struct rss_watch rss_watch;

/* What is about to be written out must end with each running process's size and pages. */
static void drain(struct sweeper *sweeper, unsigned flag)
{
	const uint64_t start = monotonic_nanoseconds();

	rss_watch_hurry(&rss_watch);
	while (sweeper->slab_count && rss_watch_owes_page_list(&rss_watch) &&
	       monotonic_nanoseconds() - start < PAGE_LIST_PATIENCE_NANOSECONDS) {
		sweeper_sweep(sweeper);
		poll(NULL, 0, 1);
	}
	sweeper_drain(sweeper, flag);
}

/* Returns false after an error. */
static bool follow_orders(struct sweeper *sweeper)
{
	struct shared_file *pool;
	struct packer_order order;
	size_t slab_count;
	int received;

	for (bool is_paused = false;;) {
		while (sweeper->slab_count && !is_paused && !wait_for_order((long) sweeper->rest))
			sweeper_sweep(sweeper);
		received = receive_order(&order, &pool, &slab_count);
		if (received <= 0)
			return !received;
		if (order.command == PACKER_ADD_POOL && pool) {
			sweeper_add_pool(sweeper, pool);
			continue;
		}
		if (order.command == PACKER_PAUSE && !is_paused) {
			drain(sweeper, PACKED_PRECEDES_PAUSE);
			is_paused = true;
		} else if (order.command == PACKER_RESUME) {
			if (order.begins_part) {
				sweeper_begin_part(sweeper);
				rss_watch_hurry(&rss_watch);
			}
			is_paused = false;
		} else if (order.command == PACKER_TELL_GAP) {
			write_gap(order.is_whole_process, order.cause, order.cure);
		}
		tell_progress(sweeper, true);
	}
}

int main(void)
{
	static struct sweeper sweeper;
	struct shared_file *file;
	struct packer_order order;
	size_t slab_count;

	if (isatty(STDIN_FILENO) || receive_order(&order, &file, &slab_count) <= 0 || !file) {
		message_error(PACKER_PROGRAM " is only for 'lttng-callstack record' to run.");
		return STATUS_FAILED;
	}
	if (order.command != PACKER_START || order.largest_event < SMALLEST_LARGEST_EVENT ||
	    !lttng_ust_tracepoint_enabled(lttng_ust_callstack_packed, gap) ||
	    (slab_count && !lttng_ust_tracepoint_enabled(lttng_ust_callstack_packed, records))) {
		store_relaxed(&file->state.is_over, true);
		return 1;
	}
	if (slab_count)
		store_relaxed(&file->pool.ticks_to_nanoseconds, tick_scale_measure());
	sweeper_init(&sweeper, file, slab_count, &order,
		     (struct packed_sink){ write_packed, &sweeper });
	rss_watch_init(&rss_watch, order.page_opener);
	sweeper.listener = &rss_watch.listener;
	tell_progress(&sweeper, true);
	if (!follow_orders(&sweeper))
		return STATUS_FAILED;
	drain(&sweeper, PACKED_IS_LAST);
	/* If there are no packed events, a gap without a cause marks the trace as complete. */
	if (!slab_count)
		write_gap(false, "", "");
	/* If record was killed, nobody else will tell the threads that wait for a slab. */
	vector_for_each(pool, &sweeper.pools)
		store_relaxed(&pool->file->state.is_over, true);
	tell_progress(&sweeper, true);
	/* The events are in shared buffers, so lttng-ust's destructors would only take time. */
	_exit(0);
}
