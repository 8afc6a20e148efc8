#include "inproc/packer/sweep.h"

#include <lttng/ust-clock.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "inproc/packer/packed_events.h"
#include "inproc/support/system.h"
#include "inproc/support/ticks.h"

enum {
	LONGEST_PREAMBLE = 8 * PACKED_LONGEST_NUMBER + PACKED_NAME_SIZE
};

/*
 * No call that this sweep finds was finished before the last sweep began. With that as its event's
 * time, a reader meets each call before any other event that is later, and needs to look no
 * further.
 */
static uint64_t event_time;
static uint64_t own_pid_namespace, lost_calls_told;

static uint64_t read_clock(void)
{
	return event_time;
}

static uint64_t clock_frequency(void)
{
	return 1000 * 1000 * 1000;
}

static const char *clock_name(void)
{
	return "monotonic";
}

void sweep_init(void)
{
	struct stat status;

	own_pid_namespace = stat("/proc/self/ns/pid", &status) ? 0 : status.st_ino;
	event_time = monotonic_nanoseconds();
	lttng_ust_trace_clock_set_read64_cb(read_clock);
	lttng_ust_trace_clock_set_freq_cb(clock_frequency);
	lttng_ust_trace_clock_set_name_cb(clock_name);
	lttng_ust_trace_clock_set_description_cb(clock_name);
	lttng_ust_enable_trace_clock_override();
}

static void hand_on(const struct chunk_header *header, const uint8_t *bytes, size_t used,
		    uint64_t lost_calls)
{
	static uint8_t event[LONGEST_PREAMBLE + CHUNK_BYTES];
	const uint64_t numbers[] = { event_time,
				     lost_calls,
				     header->sequence,
				     header->process,
				     header->pid_namespace,
				     (uint32_t) header->pid,
				     (uint32_t) header->tid,
				     header->handed_on };
	uint8_t *end = event;

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		end = pack_number(end, numbers[i]);
	end = mempcpy(mempcpy(end, header->name, PACKED_NAME_SIZE), bytes, used);
	lttng_ust_tracepoint(lttng_ust_callstack_packed, calls, event, end - event);
}

static bool has_writer_died(const struct chunk_header *header)
{
	int pid = load_acquire(&header->pid);

	return pid > 0 && header->tid > 0 && header->pid_namespace == own_pid_namespace &&
	       system_call(SYS_tgkill, pid, header->tid, 0) == -ESRCH;
}

static void sweep_chunk(struct chunk_header *header, const struct chunk_body *body)
{
	uint64_t state = load_acquire(&header->state);
	bool is_taken = false;
	size_t used;

	while (chunk_use(state) == CHUNK_OPEN && !is_taken)
		is_taken = __atomic_compare_exchange_n(&header->state, &state, state | CHUNK_TAKEN,
						       false, __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE);
	if (chunk_use(state) == CHUNK_FREE)
		return;
	/* It may have finished more calls before it died. */
	if (!is_taken && (is_taken = has_writer_died(header)))
		state = load_acquire(&header->state);
	used = MIN(chunk_used(state), CHUNK_BYTES);
	/* The start of a busy chunk is sent again with its end, which is written relative to it. */
	if (used > header->handed_on)
		hand_on(header, body->bytes, used, 0);
	header->handed_on = is_taken ? 0 : used;
	if (is_taken) {
		header->pid = 0;
		store_release(&header->state,
			      chunk_state(chunk_generation(state) + 1, 0, CHUNK_FREE));
	}
}

void sweep(const struct chunk_pool_view *view)
{
	uint64_t start = monotonic_nanoseconds(), lost_calls;

	for (unsigned i = 0; i < view->count; i++)
		sweep_chunk(&view->headers[i], &view->bodies[i]);
	/* The first chunks are then used again, and stay in the processor's cache. */
	store_relaxed(&view->pool->next_chunk, 0);
	lost_calls = load_relaxed(&view->pool->lost_calls);
	if (lost_calls != lost_calls_told)
		hand_on(&(struct chunk_header){ 0 }, (const uint8_t *) "", 0,
			lost_calls - lost_calls_told);
	lost_calls_told = lost_calls;
	event_time = start;
}
