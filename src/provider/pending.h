/* SPDX-License-Identifier: MIT */
/*
 * Holds each context value from the get_size callback until the record callback.
 *
 * get_size must compute the value in order to return its size, and record must then write exactly
 * that many bytes, or the trace is corrupt. A "promise" is that size, with the value. A "text" is a
 * buffer for a string value. A "claim" identifies the event and field that own a promise or a text.
 *
 * The difficulty is to know when these can be reused. lttng-ust does not notify us when it drops an
 * event after get_size, or when a filter has finished with a string from get_value. A signal
 * handler can also emit events between the two callbacks, so several events can be in progress on
 * one thread.
 *
 * So we use the stack. If a later event's walk passes over the place where an earlier event's probe
 * was, and crosses no signal frame on the way, the earlier event must have finished.
 */
#ifndef PROVIDER_PENDING_H
#define PROVIDER_PENDING_H

#include "common/base/compiler.h"
#include "common/format/context_name.h"
#include "common/system/system.h"
#include "provider/lttng_abi.h"

/*
 * Identifies one value: probe identifies the event, and field the context. The event's walk found
 * no signal frame in the stack addresses from floor, where the probe's frame is, up to reach.
 */
struct claim {
	const struct lttng_ust_probe_ctx *probe; /* NULL once the claim is released */
	const struct ust_field *field;
	uintptr_t floor;
	uintptr_t reach;
};

enum {
	TEXT_SMALL_SIZE = SMALLEST_PAGE,
	TEXT_LARGE_SIZE = 32 << 10,
	MAX_TEXTS = 16,
	MAX_PROMISES = 32,
	MAX_BROKEN_PROMISES = 256,
};

/* A buffer that holds a tag byte followed by a string. */
struct text {
	struct claim claim;
	struct scratch memory;
	/* A key for the contents, chosen by the caller, or 0 if they cannot be reused. */
	uint64_t content;
	uint32_t age;
	uint16_t size;
	bool is_large;
};

enum promise_kind {
	PROMISE_TEXT,
	PROMISE_DEFINITION, /* a text that holds an id and its frames */
	PROMISE_ID,
	PROMISE_ERROR,
};

struct promise {
	struct claim claim;
	uint32_t second; /* for a definition: current_second when it was made */
	uint16_t size;
	uint8_t kind;
	union {
		uint8_t text; /* an index in texts, or MAX_TEXTS if there was no memory */
		/* For PROMISE_ID. The id follows directly, so one write copies both. */
		uint8_t tag;
	};
	uint64_t id;
};

_Static_assert(offsetof(struct promise, id) == offsetof(struct promise, tag) + 1, "no padding");

/*
 * A promise is "broken" when it is evicted from the full ring. Its value is lost, but its size must
 * be kept, because writing any other size would corrupt the trace.
 */
struct broken_promise {
	const struct lttng_ust_probe_ctx *probe;
	const struct ust_field *field;
	uint16_t size;
};

struct pending {
	unsigned top;	/* the next index in the ring of promises, modulo its size */
	unsigned depth; /* how many of the promises before top may still be needed */
	unsigned text_count;
	uint32_t clock;
	unsigned broken_count;
	struct broken_promise *broken; /* a ring, mapped when it is first needed */
	struct promise promises[MAX_PROMISES];
	struct text texts[MAX_TEXTS];
};

static inline bool claim_is_same(const struct claim *claim, const struct lttng_ust_probe_ctx *probe,
				 const struct ust_field *field)
{
	return claim->probe == probe && claim->field == field;
}

/*
 * Copies member by member. A wide load would stall on the narrow stores that have just filled the
 * source.
 */
static inline void claim_copy(struct claim *to, const struct claim *from)
{
	to->probe = from->probe;
	to->field = from->field;
	to->floor = from->floor;
	to->reach = from->reach;
}

/* Whether the old claim can be released, given that the event of the new claim is running. */
static inline bool claim_is_over(const struct claim *old, const struct claim *new)
{
	if (!old->probe)
		return true;
	/* The same probe with another field may be another context of the current event. */
	if (old->probe == new->probe)
		return old->field == new->field;
	if (old->floor >= new->floor)
		return old->floor < new->reach;
	/*
	 * The new event is higher on the stack. If the old walk reached further than the new one,
	 * the new event may be on an alternate signal stack that lies within one of the old event's
	 * frames.
	 */
	return new->floor < old->reach && old->reach <= new->reach;
}

/* Returns the latest broken promise for this event and field, or NULL. */
struct broken_promise *pending_find_broken(struct pending *pending,
					   const struct lttng_ust_probe_ctx *probe,
					   const struct ust_field *field);

/* The slow path of pending_promise. */
struct promise *pending_promise_among_others(struct pending *pending, const struct claim *claim);

static ALWAYS_INLINE struct promise *pending_latest(struct pending *pending)
{
	return &pending->promises[(pending->top - 1) % MAX_PROMISES];
}

/* Returns a promise for the caller to fill in. If the ring is full, breaks the oldest promise. */
static ALWAYS_INLINE struct promise *pending_promise(struct pending *pending,
						     const struct claim *claim)
{
	struct promise *promise = pending_latest(pending);

	if (unlikely(pending->depth != 1 || promise->claim.probe))
		return pending_promise_among_others(pending, claim);
	claim_copy(&promise->claim, claim);
	signal_fence();
	return promise;
}

static inline struct promise *pending_find(struct pending *pending,
					   const struct lttng_ust_probe_ctx *probe,
					   const struct ust_field *field)
{
	for (unsigned back = 1; back <= pending->depth; back++) {
		struct promise *promise = &pending->promises[(pending->top - back) % MAX_PROMISES];

		if (claim_is_same(&promise->claim, probe, field))
			return promise;
	}
	return NULL;
}

/* Whether an event may be running in a signal handler, according to its walk. */
enum nesting {
	NESTING_POSSIBLE,
	NESTING_UNLIKELY, /* the walk met no signal frame, but is not complete */
	NESTING_NONE,	  /* the whole stack has no signal frame */
};

/* The slow path of pending_claim_text. */
struct text *pending_choose_text(struct pending *pending, const struct claim *claim,
				 enum nesting nesting, uint64_t content);

/*
 * Claims a text, preferably one that already has this content. Returns NULL if there is no memory.
 */
static ALWAYS_INLINE struct text *pending_claim_text(struct pending *pending,
						     const struct claim *claim,
						     enum nesting nesting, uint64_t content,
						     bool is_large)
{
	struct text *text = likely(pending->text_count == 1 && !pending->texts[0].claim.probe)
				    ? &pending->texts[0]
				    : pending_choose_text(pending, claim, nesting, content);

	if (!scratch_get(&text->memory, is_large, is_large ? TEXT_LARGE_SIZE : TEXT_SMALL_SIZE)) {
		text->claim.probe = NULL;
		return NULL;
	}
	claim_copy(&text->claim, claim);
	text->age = pending->clock++;
	text->is_large = is_large;
	return text;
}

static inline char *text_bytes(const struct text *text)
{
	return text->is_large ? text->memory.large : text->memory.small;
}

#endif
