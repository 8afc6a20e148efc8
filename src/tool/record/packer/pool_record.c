/* SPDX-License-Identifier: MIT */
#include "tool/record/packer/pool_record.h"

#include <string.h>

/* Returns where the words start, or NULL if the span has too few. */
static const void *take_bytes(struct record_span *span, size_t size)
{
	const uint64_t *start = span->next;

	if (record_words(size) > (size_t) (span->end - start))
		return NULL;
	span->next += record_words(size);
	return start;
}

static const void *take_head(struct record_span *span, size_t size)
{
	return take_bytes(span, sizeof(uint64_t)) ? take_bytes(span, size) : NULL;
}

bool pool_event_take(struct record_span *span, struct pool_event *ret)
{
	const struct record_event_head *head = take_head(span, sizeof(*head));
	const uint64_t *numbers;

	if (!head || head->type >= RECORDED_TYPE_COUNT ||
	    head->number_count > RECORDED_MOST_NUMBERS || head->text_size > RECORDED_LONGEST_TEXT ||
	    head->array_size > RECORDED_LARGEST_ARRAY)
		return false;
	*ret = (struct pool_event){ .type = head->type,
				    .stack = head->stack,
				    .array_size = head->array_size };
	numbers = take_bytes(span, head->number_count * sizeof(*numbers));
	ret->text = take_bytes(span, head->text_size);
	ret->array = take_bytes(span, head->array_size);
	if (!numbers || !ret->text || !ret->array)
		return false;
	memcpy(ret->numbers, numbers, head->number_count * sizeof(*numbers));
	ret->text_size = strnlen(ret->text, head->text_size);
	return true;
}

bool pool_stack_take(struct record_span *span, struct pool_stack *ret)
{
	const struct record_stack_head *head = take_head(span, sizeof(*head));

	if (!head || head->frame_count > STACK_MAX_DEPTH || head->end > STACK_UNSURE)
		return false;
	*ret = (struct pool_stack){ head->number, head->end, head->frame_count,
				    take_bytes(span, head->frame_count * sizeof(uint64_t)) };
	return ret->frames;
}
