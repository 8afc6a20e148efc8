/* Where every call of an allocator is recorded. */
#ifndef INPROC_HEAP_HEAP_RECORD_H
#define INPROC_HEAP_HEAP_RECORD_H

#include <errno.h>

#include "common/format/heap_call.h"
#include "inproc/heap/libc_events.h"
#include "inproc/heap/packing.h"
#include "inproc/interpose/supplement_events.h"
#include "inproc/process/channel_guard.h"
#include "inproc/process/write_gate.h"

#define MALLOC_TRACEPOINT lttng_ust_tracepoint_lttng_ust_libc___malloc

/* The probes of malloc's tracepoint, when we last put the gate before their channels. */
extern const void *heap_guarded_probes;

/*
 * A tracepoint makes three calls into lttng-ust, to keep other threads from changing its probes.
 * Where there is no other thread, that is a twentieth of an event's cost for nothing.
 */
#define FIRE(provider, name, parameters, ...) \
	do { \
		const struct lttng_ust_tracepoint *point = \
			&lttng_ust_tracepoint_##provider##___##name; \
\
		if (!is_single_threaded()) \
			lttng_ust_tracepoint(provider, name, __VA_ARGS__); \
		else if (point->state) \
			for (const struct lttng_ust_tracepoint_probe *probe = point->probes; \
			     probe && probe->func; probe++) \
				((void(*) parameters) probe->func)(probe->data, __VA_ARGS__); \
	} while (0)

#define FREE_PROBE (void *, void *, void *)
#define MALLOC_PROBE (void *, size_t, void *, void *)
#define CALLOC_PROBE (void *, size_t, size_t, void *, void *)
#define REALLOC_PROBE (void *, void *, size_t, void *, void *)

/* With a constant event, this is one tracepoint. */
static ALWAYS_INLINE void heap_fire(struct heap_call call, void *caller)
{
	void *block = (void *) call.block;

	switch (call.event) {
	case HEAP_FREE:
		FIRE(lttng_ust_libc, free, FREE_PROBE, block, caller);
		break;
	case HEAP_MALLOC:
		FIRE(lttng_ust_libc, malloc, MALLOC_PROBE, call.size, block, caller);
		break;
	case HEAP_CALLOC:
		FIRE(lttng_ust_libc, calloc, CALLOC_PROBE, call.extra, call.size, block, caller);
		break;
	case HEAP_REALLOC:
		FIRE(lttng_ust_libc, realloc, REALLOC_PROBE, (void *) call.extra, call.size, block,
		     caller);
		break;
	case HEAP_MEMALIGN:
		lttng_ust_tracepoint(lttng_ust_libc, memalign, call.extra, call.size, block,
				     caller);
		break;
	case HEAP_POSIX_MEMALIGN:
		lttng_ust_tracepoint(lttng_ust_libc, posix_memalign, block, call.extra, call.size,
				     call.error, caller);
		break;
	case HEAP_OTHER_FREE:
		FIRE(lttng_ust_callstack_libc, free, FREE_PROBE, block, caller);
		break;
	case HEAP_OTHER_MALLOC:
		FIRE(lttng_ust_callstack_libc, malloc, MALLOC_PROBE, call.size, block, caller);
		break;
	default:
		lttng_ust_tracepoint(lttng_ust_callstack_libc, memalign, call.extra, call.size,
				     block, caller);
		break;
	}
}

static ALWAYS_INLINE void heap_record(struct heap_call call, void *caller)
{
	int *error = &errno, saved_errno = *error;

	if (unlikely(!write_gate_passes()))
		return;
	if (packing.view.pool) {
		packing_record(call, caller);
		*error = saved_errno;
		return;
	}
	/* A session that is run by hand can come at any time. */
	if (unlikely(load_relaxed(&MALLOC_TRACEPOINT.probes) !=
		     load_relaxed(&heap_guarded_probes))) {
		store_relaxed(&heap_guarded_probes, load_relaxed(&MALLOC_TRACEPOINT.probes));
		channel_guard_install(&MALLOC_TRACEPOINT);
	}
	heap_fire(call, caller);
	*error = saved_errno;
}

#endif
