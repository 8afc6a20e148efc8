/* SPDX-License-Identifier: MIT */
#include "provider/pending.h"

#include <sys/param.h>

/*
 * Once this many texts exist, an event that does not seem to be in a signal handler reuses the
 * oldest text instead of mapping another.
 */
enum {
	FRUGAL_TEXTS = 4
};

static COLD void break_promise(struct pending *pending, const struct promise *promise)
{
	if (!pending->broken)
		pending->broken = pages_map(MAX_BROKEN_PROMISES * sizeof(*pending->broken));
	if (!pending->broken)
		return;
	pending->broken[pending->broken_count % MAX_BROKEN_PROMISES] =
		(struct broken_promise){ promise->claim.probe, promise->claim.field,
					 promise->size };
	signal_fence();
	pending->broken_count++;
}

struct promise *pending_promise_among_others(struct pending *pending, const struct claim *claim)
{
	struct promise *promise;

	while (pending->depth &&
	       claim_is_over(&pending->promises[(pending->top - 1) % MAX_PROMISES].claim, claim)) {
		pending->depth--;
		pending->top--;
	}
	for (unsigned back = 1; back <= pending->depth; back++) {
		promise = &pending->promises[(pending->top - back) % MAX_PROMISES];
		if (promise->claim.probe && promise->claim.probe != claim->probe)
			break;
		if (promise->claim.probe && promise->claim.field == claim->field)
			return promise;
	}
	promise = &pending->promises[pending->top % MAX_PROMISES];
	if (unlikely(pending->depth == MAX_PROMISES) && promise->claim.probe)
		break_promise(pending, promise);
	claim_copy(&promise->claim, claim);
	signal_fence();
	pending->top++;
	pending->depth += pending->depth < MAX_PROMISES;
	return promise;
}

struct broken_promise *pending_find_broken(struct pending *pending,
					   const struct lttng_ust_probe_ctx *probe,
					   const struct ust_field *field)
{
	for (unsigned back = 1; back <= MIN(pending->broken_count, MAX_BROKEN_PROMISES); back++) {
		struct broken_promise *broken =
			&pending->broken[(pending->broken_count - back) % MAX_BROKEN_PROMISES];

		if (broken->probe == probe && broken->field == field)
			return broken;
	}
	return NULL;
}

struct text *pending_choose_text(struct pending *pending, const struct claim *claim,
				 enum nesting nesting, uint64_t content)
{
	struct text *unused = NULL, *oldest = NULL;

	for (struct text *text = pending->texts; text < pending->texts + pending->text_count;
	     text++) {
		bool is_other_event = text->claim.probe != claim->probe;

		if (claim_is_same(&text->claim, claim->probe, claim->field))
			return text;
		if (claim_is_over(&text->claim, claim) ||
		    (nesting == NESTING_NONE && is_other_event)) {
			text->claim.probe = NULL;
			if (!unused || (content && text->content == content))
				unused = text;
		} else if ((is_other_event || pending->text_count == MAX_TEXTS) &&
			   (!oldest || (int32_t) (text->age - oldest->age) < 0)) {
			oldest = text;
		}
	}
	if (unused)
		return unused;
	if (oldest &&
	    pending->text_count >= (nesting == NESTING_POSSIBLE ? MAX_TEXTS : FRUGAL_TEXTS))
		return oldest;
	return &pending->texts[pending->text_count++];
}
