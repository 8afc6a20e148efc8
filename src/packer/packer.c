/*
 * The program that takes what recorded threads have written to the pool, and hands it to LTTng in
 * compressed events. record starts it, and gives it the orders of packer_protocol.h.
 */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/recording/packer_protocol.h"
#include "packer/packer_tracepoints.h"
#include "packer/source_tracepoints.h"
#include "packer/sweep.h"
#include "packer/tick_scale.h"
#include "tool/util/message.h"

enum {
	SMALLEST_LARGEST_EVENT = 16 << 10,
	/* Each beat makes every thread take a new chunk, and none is freed during a pause. */
	PAUSED_BEAT_NANOSECONDS = 250 * 1000 * 1000,
};

static void write_packed(void *data, const struct packed_event *packed)
{
	(void) data;
	lttng_ust_tracepoint(lttng_ust_callstack_packed, records, packed);
}

static void write_gap(bool is_whole_process, const char *cause, const char *cure)
{
	lttng_ust_tracepoint(lttng_ust_callstack_packed, gap, is_whole_process, cause, cure);
}

/* Returns false when record has shut the socket down, or has died. */
static bool receive_order(struct packer_order *ret)
{
	ssize_t size;

	*ret = (struct packer_order){ 0 };
	while ((size = recv(STDIN_FILENO, ret, sizeof(*ret), 0)) < 0 && errno == EINTR)
		continue;
	ret->cause[sizeof(ret->cause) - 1] = ret->cure[sizeof(ret->cure) - 1] = '\0';
	return size > 0;
}

static void answer(const struct sweeper *sweeper)
{
	struct packer_progress progress = { sweeper->writer.bytes_written,
					    sweeper->writer.program_events };

	send(STDIN_FILENO, &progress, sizeof(progress), MSG_NOSIGNAL);
}

static bool wait_for_order(uint64_t nanoseconds)
{
	return ppoll(&(struct pollfd){ STDIN_FILENO, POLLIN, 0 }, 1,
		     &(struct timespec){ .tv_nsec = (long) nanoseconds }, NULL) > 0;
}

static void follow_orders(struct sweeper *sweeper)
{
	struct packer_order order;

	for (bool is_paused = false;; answer(sweeper)) {
		while (sweeper->chunk_count &&
		       !wait_for_order(is_paused ? PAUSED_BEAT_NANOSECONDS : sweeper->rest))
			(is_paused ? sweeper_beat : sweeper_sweep)(sweeper);
		if (!receive_order(&order))
			return;
		if (order.command == PACKER_PAUSE && !is_paused) {
			sweeper_drain(sweeper, PACKED_PRECEDES_PAUSE);
			is_paused = true;
		} else if (order.command == PACKER_RESUME) {
			if (order.begins_part)
				sweeper_begin_part(sweeper);
			is_paused = false;
		} else if (order.command == PACKER_TELL_GAP) {
			write_gap(order.is_whole_process, order.cause, order.cure);
		}
	}
}

int main(int count, char **arguments)
{
	static struct sweeper sweeper;
	struct recording_file *file;
	struct packer_order order;
	size_t chunk_count;

	if (count != 2)
		message_fatal(PACKER_PROGRAM " is only for 'lttng-callstack record' to run.");
	file = recording_file_map(arguments[1], &chunk_count);
	if (!file)
		message_fatal("cannot map %s: %s", arguments[1], strerror(errno));
	if (!receive_order(&order) || order.command != PACKER_START ||
	    order.largest_event < SMALLEST_LARGEST_EVENT ||
	    !lttng_ust_tracepoint_enabled(lttng_ust_callstack_packed, gap) ||
	    (chunk_count && !lttng_ust_tracepoint_enabled(lttng_ust_callstack_packed, records))) {
		store_relaxed(&file->state.is_over, true);
		return 1;
	}
	if (chunk_count)
		store_relaxed(&file->pool.ticks_to_nanoseconds, tick_scale_measure());
	sweeper_init(&sweeper, file, chunk_count, &order,
		     (struct packed_sink){ write_packed, NULL });
	answer(&sweeper);
	follow_orders(&sweeper);
	sweeper_drain(&sweeper, PACKED_IS_LAST);
	/* If record was killed, nobody else will tell the threads that wait for a chunk. */
	store_relaxed(&file->state.is_over, true);
	answer(&sweeper);
	/* The events are in shared buffers, so lttng-ust's destructors would only take time. */
	_exit(0);
}
