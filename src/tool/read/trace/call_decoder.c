/* SPDX-License-Identifier: MIT */
#include "tool/read/trace/call_decoder.h"

#include <sys/param.h>

void call_decoder_init(struct call_decoder *decoder, const struct byte_buffer *columns)
{
	*decoder = (struct call_decoder){ .steps = columns[COLUMN_STEPS].bytes };
	for (int column = COLUMN_SHAPES; column < COLUMN_COUNT; column++) {
		decoder->next[column] = columns[column].bytes;
		decoder->ends[column] = columns[column].bytes + columns[column].size;
	}
}

/* The bytes are padded, so a number that begins inside a column can be read to its end. */
static ALWAYS_INLINE uint64_t take(const uint8_t **next)
{
	uint64_t number = *(*next)++;

	if (likely(number < 0x80))
		return number;
	number &= 0x7f;
	for (unsigned shift = 7; (*next)[-1] & 0x80 && shift < 64; shift += 7)
		number |= (uint64_t) (*(*next)++ & 0x7f) << shift;
	return number;
}

/* The decoder's most used values. As a local variable they can stay in registers. */
struct block_reading {
	const uint8_t *distances;
	uint32_t count;
};

static ALWAYS_INLINE uint64_t take_block(struct call_decoder *decoder,
					 struct block_reading *reading, bool is_released)
{
	const uint64_t distance = take(&reading->distances);
	uint64_t block;

	if (distance >= DISTANCE_OF_PREVIOUS)
		block = decoder->recent[(reading->count + DISTANCE_OF_PREVIOUS - 1 - distance) %
					RECENT_BLOCKS];
	else
		block = decoder->new_blocks[is_released] +=
			unzigzag(take(&decoder->next[COLUMN_NEW_BLOCKS]))
			<< (distance == DISTANCE_NEW_ALIGNED ? PACKED_ALIGNMENT_SHIFT : 0);
	return decoder->recent[reading->count++ % RECENT_BLOCKS] = block;
}

static bool is_within_columns(const struct call_decoder *decoder)
{
	for (int column = COLUMN_SHAPES; column < COLUMN_COUNT; column++) {
		if (decoder->next[column] > decoder->ends[column])
			return false;
	}
	return true;
}

static bool take_shapes_and_blocks(struct call_decoder *decoder, struct unpacked_record *calls,
				   size_t count, uint8_t *ret_shifts)
{
	struct block_reading reading = { decoder->next[COLUMN_DISTANCES], decoder->block_count };
	const uint8_t *shapes = decoder->next[COLUMN_SHAPES];
	uint32_t stack = decoder->stack;

	for (size_t i = 0; i < count; i++) {
		const unsigned shape = *shapes++, kind = shape & SHAPE_KIND_MASK;
		struct unpacked_record *call = &calls[i];

		*call = (struct unpacked_record){ .kind = kind };
		ret_shifts[i] = shape & SHAPE_IS_COARSE ? PACKED_COARSE_SHIFT : 0;
		if (shape & SHAPE_HAS_STACK)
			call->stack = stack += unzigzag(take(&shapes));
		if (heap_event_frees(kind)) {
			call->block = take_block(decoder, &reading, true);
			continue;
		}
		call->size = take(&shapes);
		if (unlikely(heap_event_has_extra(kind))) {
			if (kind >= HEAP_EVENT_COUNT)
				return false;
			call->extra = kind == HEAP_REALLOC ? take_block(decoder, &reading, true)
							   : take(&shapes);
			if (kind == HEAP_POSIX_MEMALIGN)
				call->error = (int16_t) take(&shapes);
		}
		call->block = take_block(decoder, &reading, false);
	}
	decoder->next[COLUMN_SHAPES] = shapes;
	decoder->next[COLUMN_DISTANCES] = reading.distances;
	decoder->block_count = reading.count;
	decoder->stack = stack;
	return true;
}

static void take_times(struct call_decoder *decoder, struct unpacked_record *calls, size_t count,
		       const uint8_t *shifts, int64_t earliest)
{
	const uint8_t *times = decoder->next[COLUMN_TIMES];
	const uint32_t first = decoder->call_count;
	uint64_t time = decoder->time;

	for (size_t i = 0; i < count; i++) {
		const uint32_t number = first + i;
		uint64_t step = decoder->steps[number / STEPS_PER_BYTE] >>
					number % STEPS_PER_BYTE * STEP_BITS &
				STEP_IS_LONG;

		if (step == STEP_IS_LONG)
			step = take(&times);
		time = MAX(time, ((time >> shifts[i]) + step) << shifts[i]);
		calls[i].time =
			MAX(earliest, (int64_t) (time << PACKED_TIME_SHIFT & UNPACKED_TIME_MASK));
	}
	decoder->time = time;
	decoder->call_count += count;
	decoder->next[COLUMN_TIMES] = times;
	decoder->next[COLUMN_STEPS] = decoder->steps + howmany(decoder->call_count, STEPS_PER_BYTE);
}

bool call_decoder_take(struct call_decoder *decoder, struct unpacked_record *records, size_t count,
		       int64_t earliest)
{
	for (size_t done = 0; done < count; done += CALLS_BETWEEN_CHECKS) {
		const size_t some = MIN(count - done, CALLS_BETWEEN_CHECKS);
		uint8_t shifts[CALLS_BETWEEN_CHECKS];

		if (!take_shapes_and_blocks(decoder, records + done, some, shifts))
			return false;
		take_times(decoder, records + done, some, shifts, earliest);
		if (!is_within_columns(decoder))
			return false;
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
