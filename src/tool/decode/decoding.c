#include "tool/decode/decoding.h"

/* A time that gives only its low bits has wrapped if they have gone down. */
static uint64_t advance_clock(uint64_t clock, uint64_t low_bits, uint64_t mask)
{
	return clock + ((low_bits - clock) & mask);
}

static const struct decoding_step *choose(const struct decoding_step *step, uint64_t value)
{
	if (likely(value < QUICK_CHOICES))
		return step->quick_choices[value];
	vector_for_each(choice, &step->choices) {
		if (value - choice->low <= choice->span)
			return choice->step;
	}
	return NULL;
}

static COLD const void *copy_text(void **room, const uint8_t *text, size_t size)
{
	free(*room);
	return *room = xstrndup((const char *) text, size);
}

static NOINLINE const void *widen_numbers(void **room, const struct decoding_step *step,
					  const uint8_t *at, size_t count)
{
	uint64_t *numbers = *room = xreallocarray(*room, count + 1, sizeof(*numbers));

	for (size_t i = 0; i < count; i++)
		numbers[i] = integer_load_from(&step->element, at + i * step->element_size);
	return numbers;
}

/* NOLINTBEGIN(misc-no-recursion): a trace's class has a bounded depth. */

static NOINLINE enum decoding_result repeat(struct decoding *decoding,
					    const struct decoding_step *body, uint64_t count,
					    size_t *position)
{
	enum decoding_result result = DECODED;
	size_t start = decoding->position;

	for (decoding->position = *position; count && !result; count--)
		result = decoding_run(decoding, body);
	*position = decoding->position;
	decoding->position = start;
	return result;
}

static ALWAYS_INLINE enum decoding_result
take_array(struct decoding *decoding, const struct decoding_step *step, size_t *position)
{
	uint64_t count = step->source ? decoding->slots[step->source].number : step->operand, size;
	const uint8_t *at = decoding->bytes + *position;
	struct plain_value *value = &decoding->slots[step->slot];

	if (__builtin_mul_overflow(count, step->element_size, &size) ||
	    size > decoding->limit - *position)
		return DECODING_NEEDS_MORE;
	*value = (struct plain_value){ count, at };
	if (step->action == STEP_TEXT && unlikely(!count || at[count - 1])) {
		value->data = copy_text(&decoding->rooms[step->slot], at, count);
	} else if (step->action == STEP_NUMBERS) {
		value->data = widen_numbers(&decoding->rooms[step->slot], step, at, count);
	} else if (step->action == STEP_REPEAT) {
		size_t end = *position;
		enum decoding_result result = repeat(decoding, step->body, count, &end);

		*position = end;
		return result;
	}
	*position += size;
	return DECODED;
}

static ALWAYS_INLINE bool take_string(struct decoding *decoding, const struct decoding_step *step,
				      size_t *position)
{
	const uint8_t *at = decoding->bytes + *position;
	const uint8_t *end = memchr(at, '\0', decoding->limit - *position);

	if (!end)
		return false;
	decoding->slots[step->slot] = (struct plain_value){ end - at, at };
	*position += end - at + 1;
	return true;
}

static ALWAYS_INLINE const struct decoding_step *find_payload(struct decoding *decoding,
							      size_t position)
{
	const struct channel_plan *channel = decoding->channel;
	uint32_t number = hash_map_get(&channel->layout->events_by_id,
				       decoding_meaning(decoding, MEANS_EVENT_CLASS));

	decoding->event_index = number - 1;
	decoding->payload_position = position;
	return number ? channel->events[number - 1].steps : NULL;
}

enum decoding_result decoding_run(struct decoding *decoding, const struct decoding_step *step)
{
	struct plain_value *const slots = decoding->slots;
	size_t position = decoding->position;
	uint64_t clock = decoding->clock;
	enum decoding_result result;

	do {
		const struct decoding_step *next = step->next;
		const uint8_t *at;

		position = (position + step->alignment_mask) & ~(size_t) step->alignment_mask;
		if (unlikely(position + step->needed > decoding->limit))
			return DECODING_NEEDS_MORE;
		at = decoding->bytes + position;
		for (uint32_t i = 0; i < step->load_count; i++)
			slots[step->loads[i].slot].number = integer_load_from(&step->loads[i], at);
		position += step->advance;
		switch (step->action) {
		case STEP_GO_ON:
			break;
		case STEP_CLOCK:
			clock = advance_clock(clock, decoding_meaning(decoding, MEANS_CLOCK),
					      step->operand);
			break;
		case STEP_CHOOSE:
			if (!(next = choose(step, slots[step->source].number)))
				return DECODING_FAILED;
			break;
		case STEP_PAYLOAD:
			if (!(next = find_payload(decoding, position)))
				return DECODING_FAILED;
			break;
		case STEP_STACK:
			decoding->stacks[step->slot].type = step->operand;
			decoding->stacks[step->slot].value.number = slots[SLOT_OF_STACK].number;
			decoding->stacks[step->slot].value.data = slots[SLOT_OF_STACK].data;
			break;
		case STEP_STRING:
			if (!take_string(decoding, step, &position))
				return DECODING_NEEDS_MORE;
			break;
		default:
			if ((result = take_array(decoding, step, &position)))
				return result;
		}
		step = next;
	} while (step);
	decoding->position = position;
	decoding->clock = clock;
	return DECODED;
}

/* NOLINTEND(misc-no-recursion) */
