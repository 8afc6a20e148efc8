#include "tool/trace/call_decoder.h"

#include <sys/param.h>

void call_decoder_init(struct call_decoder *decoder, const struct byte_buffer *columns)
{
	*decoder = (struct call_decoder){ 0 };
	for (int column = COLUMN_SHAPES; column < COLUMN_COUNT; column++) {
		decoder->next[column] = columns[column].bytes;
		decoder->ends[column] = columns[column].bytes + columns[column].size;
	}
}

static uint64_t take(const uint8_t **next)
{
	struct cursor cursor = cursor_over(*next, PACKED_LONGEST_NUMBER);
	uint64_t number = cursor_uleb(&cursor);

	*next = cursor.next;
	return number;
}

bool call_decoder_take(struct call_decoder *decoder, struct unpacked_record *records, size_t count,
		       int64_t earliest)
{
	const uint8_t **next = decoder->next;

	for (struct unpacked_record *call = records; call < records + count; call++) {
		unsigned shape = *next[COLUMN_SHAPES]++, kind = shape & SHAPE_KIND_MASK;
		unsigned shift = shape & SHAPE_IS_COARSE ? PACKED_COARSE_SHIFT : 0;
		uint64_t time = ((decoder->time >> shift) + take(&next[COLUMN_TIMES])) << shift;

		decoder->time = MAX(decoder->time, time);
		earliest = MAX(earliest,
			       (int64_t) (decoder->time << PACKED_TIME_SHIFT & UNPACKED_TIME_MASK));
		*call = (struct unpacked_record){ .kind = kind, .time = earliest };
		if (shape & SHAPE_HAS_STACK)
			call->stack = take(&next[COLUMN_SHAPES]);
		if (!heap_event_frees(kind))
			call->size = take(&next[COLUMN_SHAPES]);
		call->block = decoder->block += unzigzag(take(&next[COLUMN_BLOCKS]));
		if (heap_event_has_extra(kind))
			call->extra = take(&next[COLUMN_SHAPES]);
		if (kind == HEAP_POSIX_MEMALIGN)
			call->error = take(&next[COLUMN_SHAPES]);
		for (int column = COLUMN_SHAPES; column < COLUMN_COUNT; column++) {
			if (next[column] > decoder->ends[column] || kind >= HEAP_EVENT_COUNT)
				return false;
		}
	}
	return true;
}

bool call_decoder_is_at_end(const struct call_decoder *decoder)
{
	for (int column = COLUMN_SHAPES; column < COLUMN_COUNT; column++) {
		if (decoder->next[column] != decoder->ends[column])
			return false;
	}
	return true;
}
