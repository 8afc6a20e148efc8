/* SPDX-License-Identifier: MIT */
/*
 * Values that LTTng has been promised and has not yet taken.
 *
 * Nothing tells us that an event was dropped after get_size, or that a filter is done with a
 * string. And a signal handler's events can come in between, so the latest event is not the only
 * live one. An earlier event is known to be over only when a later one has walked over its place on
 * the stack with no signal frame in between.
 */
#ifndef PROVIDER_PENDING_H
#define PROVIDER_PENDING_H

#include "common/base/compiler.h"
#include "common/format/context_name.h"
#include "common/system/system.h"
#include "provider/lttng_abi.h"

/* Which value of which event, and the stretch of stack that the event's walk found free of signals.
 */
struct claim {
	const struct lttng_ust_probe_ctx *probe; /* NULL once it is over */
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

/* A tag byte, then a string. */
struct text {
	struct claim claim;
	struct scratch memory;
	uint64_t content; /* what is in it, in the claimer's terms; 0 for nothing that can be reused
			   */
	uint32_t age;
	uint16_t size;
	bool is_large;
};

enum promise_kind {
	PROMISE_TEXT,
	PROMISE_DEFINITION, /* a text that defines the id */
	PROMISE_ID,
	PROMISE_ERROR,
};

struct promise {
	struct claim claim;
	uint32_t second; /* of a definition */
	uint16_t size;
	uint8_t kind;
	union {
		uint8_t text;
		uint8_t tag; /* with the id after it, an integer's value is ready to be written */
	};
	uint64_t id;
};

_Static_assert(offsetof(struct promise, id) == offsetof(struct promise, tag) + 1, "no padding");

/* What is left of a promise that lost its place. Writing any other size would corrupt the trace. */
struct broken_promise {
	const struct lttng_ust_probe_ctx *probe;
	const struct ust_field *field;
	uint16_t size;
};

struct pending {
	unsigned top;	/* the next place in the ring of promises */
	unsigned depth; /* how many before it may be live */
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

/* Field by field: a wide load would wait for the narrow stores that have just filled it. */
static inline void claim_copy(struct claim *to, const struct claim *from)
{
	to->probe = from->probe;
	to->field = from->field;
	to->floor = from->floor;
	to->reach = from->reach;
}

static inline bool claim_is_over(const struct claim *old, const struct claim *new)
{
	if (!old->probe)
		return true;
	/* With another field, it may be this very event's. */
	if (old->probe == new->probe)
		return old->field == new->field;
	if (old->floor >= new->floor)
		return old->floor < new->reach;
	/* If old reached further, new may be on a signal stack that lies within one of old's
	 * frames. */
	return new->floor < old->reach && old->reach <= new->reach;
}

/* The latest broken promise for this value, or NULL. */
struct broken_promise *pending_find_broken(struct pending *pending,
					   const struct lttng_ust_probe_ctx *probe,
					   const struct ust_field *field);

struct promise *pending_promise_among_others(struct pending *pending, const struct claim *claim);

static ALWAYS_INLINE struct promise *pending_latest(struct pending *pending)
{
	return &pending->promises[(pending->top - 1) % MAX_PROMISES];
}

/* When all are live, the oldest is broken. */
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

/* What the claimer's walk shows of whether it runs in a signal handler. */
enum nesting {
	NESTING_POSSIBLE,
	NESTING_UNLIKELY, /* no signal frame as far as the walk went */
	NESTING_NONE,	  /* none in the whole stack */
};

struct text *pending_choose_text(struct pending *pending, const struct claim *claim,
				 enum nesting nesting, uint64_t content);

/* Prefers a text that already has this content. Returns NULL if there is no memory. */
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
