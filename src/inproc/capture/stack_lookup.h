/* An event's stack and its id, by the cheapest way that is open. */
#ifndef INPROC_CAPTURE_STACK_LOOKUP_H
#define INPROC_CAPTURE_STACK_LOOKUP_H

#include "inproc/capture/capture.h"
#include "inproc/capture/ids.h"

struct stack_lookup {
	struct stack stack;
	uint64_t id;		     /* for that form only */
	uint32_t *note;		     /* see id_is_noted, or NULL */
	const void *repeating_owner; /* set while one field gets one stack again and again */
	uint32_t repeating_note;
};

static ALWAYS_INLINE void stack_lookup_walk(struct stack_lookup *seen, struct capturer *capturer,
					    struct id_maker *ids, const struct shape_query *query,
					    const struct context_options *options)
{
	const uint64_t last_serial = capturer->serial;

	capture(capturer, query->start, query->ip, options, &seen->stack);
	seen->id = options->form == CONTEXT_FORM_ID ? id_of(ids, &seen->stack) : 0;
	if (capture_is_in_long_run(capturer)) {
		seen->repeating_owner = capturer->serial == last_serial ? query->owner : NULL;
		seen->repeating_note = 0;
		seen->note = &seen->repeating_note;
		return;
	}
	if (seen->id)
		id_prefetch(query->owner, seen->id);
	seen->note = capture_keep(capturer, query, options, &seen->stack, seen->id);
}

/* seen holds the capturer's last lookup. The query's owner is the field. */
static ALWAYS_INLINE const struct stack_lookup *
stack_lookup_find(struct stack_lookup *seen, struct capturer *capturer, struct id_maker *ids,
		  const struct shape_query *query, const struct context_options *options)
{
	if (seen->repeating_owner == query->owner && capture_repeats(capturer, query))
		return seen;
	seen->repeating_owner = NULL;
	if (likely(capture_by_shape(capturer, query, options, &seen->stack))) {
		seen->id = capturer->shapes.value;
		seen->note = capturer->shapes.note;
	} else {
		stack_lookup_walk(seen, capturer, ids, query, options);
	}
	return seen;
}

#endif
