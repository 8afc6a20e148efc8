#include "inproc/process/channel_guard.h"

#include <errno.h>
#include <lttng/tracepoint-types.h>
#include <lttng/urcu/urcu-ust.h>
#include <lttng/ust-events.h>
#include <lttng/ust-ringbuffer-context.h>
#include <string.h>

#include "inproc/process/write_gate.h"
#include "inproc/provider/announce_api.h"

enum {
	CHANNEL_TYPES = 8,
	/* Each wait is twice as long as the last, which makes some six seconds in all. */
	FIRST_NAPS = 8,
	MAX_RETRIES = 12,
	LONGEST_BATCHED_FIELD = 32,
};

typedef struct lttng_ust_ring_buffer_ctx ring_event;

/* The operations as they were. */
static struct channel_type {
	struct lttng_ust_channel_buffer_ops *place;
	struct lttng_ust_channel_buffer_ops original;
} channel_types[CHANNEL_TYPES];

static uint32_t announced_restatement;

/* Each write costs lttng-ust as much as a whole event's. An event that interrupts gets no batch. */
static THREAD_LOCAL struct {
	const ring_event *owner;
	size_t size;
	char bytes[112];
} batch;

static ALWAYS_INLINE void flush(const struct channel_type *type, ring_event *event)
{
	if (likely(batch.owner == event) && batch.size) {
		type->original.event_write(event, batch.bytes, batch.size, 1);
		batch.size = 0;
	}
}

/* Where fields are aligned, lttng-ust pads between them without us. */
static ALWAYS_INLINE void claim_batch(const ring_event *event)
{
	if (lttng_ust_rb_alignof(uint64_t) == 1 && likely(!batch.owner || batch.owner == event)) {
		batch.owner = event;
		signal_fence();
		batch.size = 0;
	}
}

static ALWAYS_INLINE void release_batch(const ring_event *event)
{
	if (likely(batch.owner == event))
		batch.owner = NULL;
}

#define COPY_ENDS(out, in, size, piece) \
	(__builtin_memcpy(out, in, piece), \
	 __builtin_memcpy((out) + (size) - (piece), (in) + (size) - (piece), piece))

static NOINLINE void write_unbatched(ring_event *event, const char *bytes, size_t size,
				     size_t alignment, const struct channel_type *type)
{
	flush(type, event);
	type->original.event_write(event, bytes, size, alignment);
}

/* It runs for each field and context, so the usual sizes save no register and take no jump. */
static ALWAYS_INLINE void write_field(const struct channel_type *type, ring_event *event,
				      const char *bytes, size_t size, size_t alignment)
{
	char *out = batch.bytes + batch.size;

	if (unlikely(batch.owner != event || size - 4 > LONGEST_BATCHED_FIELD - 4 ||
		     batch.size + size > sizeof(batch.bytes))) {
		write_unbatched(event, bytes, size, alignment, type);
		return;
	}
	batch.size += size;
	if (size < 8)
		COPY_ENDS(out, bytes, size, 4);
	else if (size <= 16)
		COPY_ENDS(out, bytes, size, 8);
	else
		COPY_ENDS(out, bytes, size, 16);
}

/*
 * LTTng waits for the consumer, but drops an event at once if the ring has come round to an event
 * that is still unfinished. Its writer will go on, or record will find it dead.
 */
static COLD int reserve_again(const struct channel_type *type, ring_event *event, int error)
{
	struct recording_state *state = recording_link.state;

	write_gate_leave();
	for (int tries = 0; error == -EIO && state && !state->is_lossy && tries < MAX_RETRIES;
	     tries++) {
		for (int naps = 0; naps < FIRST_NAPS << tries; naps++)
			write_gate_nap();
		if (!write_gate_enter())
			break;
		__atomic_fetch_add(&state->retried_events, 1, __ATOMIC_RELAXED);
		error = type->original.event_reserve(event);
		if (error < 0)
			write_gate_leave();
	}
	if (error < 0)
		release_batch(event);
	return error;
}

static ALWAYS_INLINE int reserve(const struct channel_type *type, ring_event *event)
{
	int error;

	if (unlikely(!write_gate_enter()))
		return -EPERM;
	claim_batch(event);
	error = type->original.event_reserve(event);
	return likely(error >= 0) ? error : reserve_again(type, event, error);
}

/* The chunk that named the process and its modules will be deleted before the new one. */
static COLD void announce_again(const struct recording_state *state)
{
	uint32_t wanted = load_relaxed(&state->restatement);
	int saved_errno = errno;

	/* The sampler does it for itself. */
	if (__atomic_exchange_n(&announced_restatement, wanted, __ATOMIC_RELAXED) != wanted &&
	    !state->sample_bytes)
		lttng_ust_callstack_private_announce(false, true);
	errno = saved_errno;
}

static ALWAYS_INLINE void commit(const struct channel_type *type, ring_event *event)
{
	const struct recording_state *state = recording_link.state;

	flush(type, event);
	release_batch(event);
	type->original.event_commit(event);
	has_written_event = true;
	write_gate_leave();
	if (unlikely(state &&
		     load_relaxed(&state->restatement) != load_relaxed(&announced_restatement)))
		announce_again(state);
}

#define GUARDS(index) \
	static int reserve_##index(ring_event *event) \
	{ \
		return reserve(&channel_types[index], event); \
	} \
	static void commit_##index(ring_event *event) \
	{ \
		commit(&channel_types[index], event); \
	} \
	static void write_##index(ring_event *event, const void *bytes, size_t size, \
				  size_t alignment) \
	{ \
		write_field(&channel_types[index], event, bytes, size, alignment); \
	} \
	static void copy_text_##index(ring_event *event, const char *text, size_t size) \
	{ \
		flush(&channel_types[index], event); \
		channel_types[index].original.event_strcpy(event, text, size); \
	} \
	static void pad_text_##index(ring_event *event, const char *text, size_t size) \
	{ \
		flush(&channel_types[index], event); \
		channel_types[index].original.event_pstrcpy_pad(event, text, size); \
	}
#define EACH_TYPE(macro) macro(0) macro(1) macro(2) macro(3) macro(4) macro(5) macro(6) macro(7)
#define GUARD_ENTRY(index) \
	{ .event_reserve = reserve_##index, \
	  .event_commit = commit_##index, \
	  .event_write = write_##index, \
	  .event_strcpy = copy_text_##index, \
	  .event_pstrcpy_pad = pad_text_##index },

EACH_TYPE(GUARDS)

static const struct lttng_ust_channel_buffer_ops guards[CHANNEL_TYPES] = { EACH_TYPE(GUARD_ENTRY) };

/* lttng-ust has one table of operations for each type of channel, and never frees it. */
static void guard_type(struct lttng_ust_channel_buffer_ops *place)
{
	for (size_t i = 0; i < CHANNEL_TYPES; i++) {
		struct lttng_ust_channel_buffer_ops *found = NULL;

		if (__atomic_compare_exchange_n(&channel_types[i].place, &found, place, false,
						__ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
			channel_types[i].original = *place;
			/* A later lttng-ust may have more ways to write, which would pass the
			 * batch. */
			if (place->struct_size == sizeof(*place))
				store_release(&place->event_write, guards[i].event_write);
			store_release(&place->event_strcpy, guards[i].event_strcpy);
			store_release(&place->event_pstrcpy_pad, guards[i].event_pstrcpy_pad);
			store_release(&place->event_commit, guards[i].event_commit);
			store_release(&place->event_reserve, guards[i].event_reserve);
		}
		if (!found || found == place)
			return;
	}
}

void channel_guard_install(const struct lttng_ust_tracepoint *tracepoint)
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

void channel_guard_forget(void)
{
	memset(batch.bytes, 0, sizeof(batch.bytes));
}
