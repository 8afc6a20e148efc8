/* SPDX-License-Identifier: MIT */
#include "tool/read/decode/decoding.h"

/* A time that gives only its low bits has wrapped if they have gone down. */
static uint64_t advance_clock(uint64_t clock, uint64_t low_bits, uint64_t mask)
{
	return clock + ((low_bits - clock) & mask);
}

static ALWAYS_INLINE const struct decoding_step *choose(const struct decoding_step *step,
							uint64_t value)
{
	if (likely(value < QUICK_CHOICES))
		return step->quick_choices[value];
	vector_for_each(choice, &step->choices) {
		if (value - choice->low <= choice->span)
			return choice->step;
	}
	return NULL;
}

static COLD const void *copy_text(block_list *copies, const uint8_t *text, size_t size)
{
	vector_push(copies, xstrndup((const char *) text, size));
	return copies->items[copies->count - 1];
}

static NOINLINE const void *widen_numbers(block_list *copies, const struct decoding_step *step,
					  const uint8_t *at, size_t count)
{
	uint64_t *numbers = xcalloc(count + 1, sizeof(*numbers));

	for (size_t i = 0; i < count; i++)
		numbers[i] = integer_load_from(&step->element, at + i * step->element_size);
	vector_push(copies, numbers);
	return numbers;
}

/* NOLINTBEGIN(misc-no-recursion): a trace's class has a bounded depth. */

/* Returns the position after them. */
static NOINLINE size_t repeat(struct decoding inner, const struct decoding_step *body,
			      uint64_t count, enum decoding_result *ret)
{
	for (*ret = DECODED; count && !*ret; count--)
		*ret = decoding_run(&inner, body);
	return inner.position;
}

static ALWAYS_INLINE enum decoding_result take_array(struct decoding *decoding,
						     const struct decoding_step *step)
{
	uint64_t count = step->source ? decoding->slots[step->source].number : step->operand, size;
	const uint8_t *at = decoding->bytes + decoding->position;
	union source_word *value = &decoding->slots[step->slot];
	enum decoding_result result;

	if (__builtin_mul_overflow(count, step->element_size, &size) ||
	    size > decoding->limit - decoding->position)
		return DECODING_NEEDS_MORE;
	value[0].number = count;
	value[1].data = at;
	if (likely(step->action == STEP_TEXT)) {
		if (unlikely(!count || at[count - 1]))
			value[1].data = copy_text(decoding->copies, at, count);
	} else if (step->action == STEP_NUMBERS) {
		value[1].data = widen_numbers(decoding->copies, step, at, count);
	} else if (step->action == STEP_REPEAT) {
		decoding->position = repeat(*decoding, step->body, count, &result);
		return result;
	}
	decoding->position += size;
	return DECODED;
}

static ALWAYS_INLINE bool take_string(struct decoding *decoding, const struct decoding_step *step)
{
	const uint8_t *at = decoding->bytes + decoding->position;
	const uint8_t *end = memchr(at, '\0', decoding->limit - decoding->position);

	if (!end)
		return false;
	decoding->slots[step->slot].number = end - at;
	decoding->slots[step->slot + 1].data = at;
	decoding->position += end - at + 1;
	return true;
}

static ALWAYS_INLINE const struct decoding_step *find_payload(const struct decoding *decoding)
{
	const struct channel_plan *channel = decoding->channel;
	uint64_t id = decoding_meaning(decoding, MEANS_EVENT_CLASS);
	uint32_t number = likely(id < QUICK_EVENTS)
				  ? channel->quick_events[id]
				  : hash_map_get(&channel->layout->events_by_id, id);

	*(struct decoded_event *) decoding->slots =
		(struct decoded_event){ .time = decoding->clock, .event_index = number - 1 };
	return number ? channel->events[number - 1].steps : NULL;
}

/* The callers give it a copy, which then stays in registers. */
static ALWAYS_INLINE enum decoding_result run_steps(struct decoding *decoding,
						    const struct decoding_step *step)
{
	union source_word *const slots = decoding->slots;
	enum decoding_result result;

	do {
		const struct decoding_step *next = step->next;
		size_t start = (decoding->position + step->alignment_mask) & ~step->alignment_mask;

		if (unlikely(start + step->needed > decoding->limit))
			return DECODING_NEEDS_MORE;
		for (const struct integer_load *load = step->loads, *end = step->loads_end;
		     load != end; load++)
			slots[load->slot].number = integer_load_from(load, decoding->bytes + start);
		decoding->position = start + step->advance;
		switch (step->action) {
		case STEP_GO_ON:
			break;
		case STEP_CLOCK:
			decoding->clock = advance_clock(decoding->clock,
							decoding_meaning(decoding, MEANS_CLOCK),
							step->operand);
			break;
		case STEP_CHOOSE:
			if (!(next = choose(step, slots[step->source].number)))
				return DECODING_FAILED;
			break;
		case STEP_STACK:
			*(enum stack_value_type *) &slots[step->slot] = step->operand;
			break;
		case STEP_STRING:
			if (!take_string(decoding, step))
				return DECODING_NEEDS_MORE;
			break;
		default:
			if ((result = take_array(decoding, step)))
				return result;
		}
		if (step->precedes_payload && !(next = find_payload(decoding)))
			return DECODING_FAILED;
		step = next;
	} while (step);
	return DECODED;
}

enum decoding_result decoding_run(struct decoding *decoding, const struct decoding_step *step)
{
	struct decoding copy = *decoding;
	enum decoding_result result = run_steps(&copy, step);

	if (result == DECODED)
		*decoding = copy;
	return result;
}

/* NOLINTEND(misc-no-recursion) */

enum decoding_result decoding_run_events(struct decoding *decoding, size_t *count)
{
	enum decoding_result result = DECODED;
	struct decoding copy = *decoding;
	size_t done = 0, most = *count;

	/* An event's header has bits, so each event moves the position. */
	for (; done < most && !(result = run_steps(&copy, copy.channel->event)); done++) {
		((struct decoded_event *) copy.slots)->position = decoding->position;
		decoding->position = copy.position;
		decoding->clock = copy.clock;
		copy.slots += copy.channel->event_words;
	}
	*count = done;
	return result;
}
