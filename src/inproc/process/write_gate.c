#include "inproc/process/write_gate.h"

#include <lttng/tracepoint-types.h>
#include <lttng/urcu/urcu-ust.h>
#include <lttng/ust-events.h>
#include <sys/mman.h>

#include "inproc/support/system.h"

enum {
	/* A thread may be held in a signal handler for ever, or have jumped out of one. */
	MAX_NAPS = 1000 * 1000 / GATE_NAP_MICROSECONDS,
	NAPS_BETWEEN_RETRIES = MAX_NAPS / 4,
	MAX_RETRIES = 16,
	CHANNEL_TYPES = 8,
};

static struct gate spare_gate;
struct gate *gate = &spare_gate;

static void (*after_fork)(void);
static bool is_stopped;
static const uint32_t never;
static const uint32_t *is_over = &never;

THREAD_LOCAL bool has_written_event;
static THREAD_LOCAL bool holds_gate;
static THREAD_LOCAL int own_count; /* of this thread's events that are counted as inside */

static struct channel_type {
	struct lttng_ust_channel_buffer_ops *operations;
	int (*reserve)(struct lttng_ust_ring_buffer_ctx *event);
	void (*commit)(struct lttng_ust_ring_buffer_ctx *event);
} channel_types[CHANNEL_TYPES];

void write_gate_init(void (*in_child)(void))
{
	gate = pages_map(sizeof(*gate)) ?: &spare_gate;
	if (gate != &spare_gate)
		system_call(SYS_madvise, gate, sizeof(*gate), MADV_WIPEONFORK);
	gate->position = GATE_OPEN;
	after_fork = in_child;
	if (recording_link.state)
		is_over = &recording_link.state->is_over;
}

/* Such a child can have no thread-local storage at all, as Chromium's has, and so no errno. */
bool is_own_process(void)
{
	write_gate_notice_fork(false);
	return !is_stopped && getpid() == recording_link.pid;
}

void write_gate_notice_fork(bool is_certain)
{
	int position = GATE_FORKED;

	if (is_certain && system_call(SYS_getpid) != recording_link.pid)
		*gate = (struct gate){ 0 };
	if (!__atomic_compare_exchange_n(&gate->position, &position,
					 is_stopped ? GATE_STOPPED : GATE_OPEN, false,
					 __ATOMIC_RELAXED, __ATOMIC_RELAXED) ||
	    is_stopped)
		return;
	holds_gate = false;
	own_count = 0;
	recording_link.pid = system_call(SYS_getpid);
	after_fork();
}

void write_gate_nap(void)
{
	system_call(SYS_ppoll, NULL, 0L, (long[]){ 0, GATE_NAP_MICROSECONDS * 1000L }, NULL, 0L);
}

COLD bool write_gate_passes_slowly(void)
{
	write_gate_notice_fork(false);
	/* One who is inside already, and was interrupted, is being waited for. */
	while (load_relaxed(&gate->position) == GATE_PAUSED && !holds_gate && !own_count)
		write_gate_nap();
	return load_relaxed(&gate->position) == GATE_SHUT ? holds_gate : !write_gate_is_stopped();
}

static ALWAYS_INLINE int *own_counter(void)
{
	return &gate->inside[((uintptr_t) &own_count >> 12) * 0x9e3779b1U / 0x8000000 %
			     ARRAY_SIZE(gate->inside)]
			.count;
}

static ALWAYS_INLINE void leave(void)
{
	if (own_count) {
		__atomic_fetch_sub(own_counter(), 1, __ATOMIC_RELEASE);
		own_count--;
	}
}

static ALWAYS_INLINE bool enter(void)
{
	while (write_gate_passes() && likely(!load_relaxed(is_over))) {
		if (is_single_threaded())
			return true;
		own_count++;
		__atomic_fetch_add(own_counter(), 1, __ATOMIC_SEQ_CST);
		if (likely(__atomic_load_n(&gate->position, __ATOMIC_SEQ_CST) == GATE_OPEN) ||
		    holds_gate || own_count > 1)
			return true;
		leave();
	}
	return false;
}

/*
 * LTTng waits for the consumer, but drops an event at once if the ring has come round to an event
 * that is still unfinished. Its writer will go on, or record will find it dead.
 */
static COLD int reserve_again(const struct channel_type *type,
			      struct lttng_ust_ring_buffer_ctx *event, int error)
{
	const struct recording_state *state = recording_link.state;

	leave();
	for (int tries = 0; error == -EIO && state && !state->is_lossy && tries < MAX_RETRIES;
	     tries++) {
		for (int naps = 0; naps < NAPS_BETWEEN_RETRIES; naps++)
			write_gate_nap();
		if (!enter())
			break;
		error = type->reserve(event);
		if (error < 0)
			leave();
	}
	return error;
}

#define GUARDS(index) \
	static int reserve_##index(struct lttng_ust_ring_buffer_ctx *event) \
	{ \
		int error; \
\
		if (unlikely(!enter())) \
			return -EPERM; \
		error = channel_types[index].reserve(event); \
		return likely(error >= 0) ? error \
					  : reserve_again(&channel_types[index], event, error); \
	} \
	static void commit_##index(struct lttng_ust_ring_buffer_ctx *event) \
	{ \
		channel_types[index].commit(event); \
		has_written_event = true; \
		leave(); \
	}
#define EACH_TYPE(macro) macro(0) macro(1) macro(2) macro(3) macro(4) macro(5) macro(6) macro(7)
#define GUARD_ENTRY(index) { NULL, reserve_##index, commit_##index },

EACH_TYPE(GUARDS)

static const struct channel_type guards[CHANNEL_TYPES] = { EACH_TYPE(GUARD_ENTRY) };

/* lttng-ust has one table of operations for each type of channel, and never frees it. */
static void guard_type(struct lttng_ust_channel_buffer_ops *operations)
{
	for (size_t i = 0; i < CHANNEL_TYPES; i++) {
		struct lttng_ust_channel_buffer_ops *found = NULL;

		if (__atomic_compare_exchange_n(&channel_types[i].operations, &found, operations,
						false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
			channel_types[i].reserve = operations->event_reserve;
			channel_types[i].commit = operations->event_commit;
			store_release(&operations->event_commit, guards[i].commit);
			store_release(&operations->event_reserve, guards[i].reserve);
		}
		if (!found || found == operations)
			return;
	}
}

void write_gate_guard(const struct lttng_ust_tracepoint *tracepoint)
{
	lttng_ust_urcu_read_lock();
	for (const struct lttng_ust_tracepoint_probe *probe = load_acquire(&tracepoint->probes);
	     probe && probe->func; probe++) {
		const struct lttng_ust_event_common *event = probe->data;

		if (event->type == LTTNG_UST_EVENT_TYPE_RECORDER)
			guard_type(((struct lttng_ust_event_recorder *) event->child)->chan->ops);
	}
	lttng_ust_urcu_read_unlock();
}

static bool are_others_inside(void)
{
	int count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(gate->inside); i++)
		count += __atomic_load_n(&gate->inside[i].count, __ATOMIC_SEQ_CST);
	return count > own_count;
}

void write_gate_close(enum gate_position position)
{
	holds_gate = true;
	__atomic_store_n(&gate->position, position, __ATOMIC_SEQ_CST);
	for (int naps = 0; naps < MAX_NAPS && are_others_inside(); naps++)
		write_gate_nap();
}

void write_gate_reopen(void)
{
	int position = GATE_PAUSED;

	__atomic_compare_exchange_n(&gate->position, &position, GATE_OPEN, false, __ATOMIC_RELAXED,
				    __ATOMIC_RELAXED);
	holds_gate = false;
}

void write_gate_stop(void)
{
	is_stopped = true;
	write_gate_close(GATE_STOPPED);
}
