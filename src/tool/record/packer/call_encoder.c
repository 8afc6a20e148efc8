/* SPDX-License-Identifier: MIT */
#include "tool/record/packer/call_encoder.h"

#include <sys/param.h>

#include "common/base/hash.h"
#include "tool/record/packer/column_numbers.h"

/*
 * A local copy of the state that changes with each call. A store through a byte pointer may alias
 * anything but a local variable, so the compiler could not keep the original in registers.
 */
struct call_writing {
	uint8_t *shapes, *distances, *steps, *times;
	uint64_t time;
	uint32_t call_count, block_count, stack;
};

static ALWAYS_INLINE void put_block(struct call_encoder *encoder, struct call_writing *writing,
				    uint8_t **new_blocks, uint64_t block, bool is_released)
{
	uint16_t *place = &encoder->places[block * HASH_KEY_0 >> (64 - BLOCK_HASH_BITS)];
	const unsigned found = *place, own = writing->block_count++ % RECENT_BLOCKS;
	const bool is_recent = encoder->recent[found] == block;

	encoder->recent[own] = block;
	*place = own;
	if (is_recent) {
		writing->distances =
			put_number(writing->distances,
				   DISTANCE_OF_PREVIOUS + (own - 1 - found) % RECENT_BLOCKS);
	} else {
		const int64_t step = (int64_t) (block - encoder->new_blocks[is_released]);
		const bool is_aligned = !(step % (1 << PACKED_ALIGNMENT_SHIFT));

		encoder->new_blocks[is_released] = block;
		*writing->distances++ = is_aligned ? DISTANCE_NEW_ALIGNED : DISTANCE_NEW_UNALIGNED;
		*new_blocks = put_number(
			*new_blocks, zigzag(is_aligned ? step >> PACKED_ALIGNMENT_SHIFT : step));
	}
}

/* writing->steps points just past the byte that is being filled. */
static ALWAYS_INLINE void put_time(struct call_writing *writing, uint64_t time, bool is_coarse)
{
	const unsigned place = writing->call_count++ % STEPS_PER_BYTE;
	uint64_t step;
	unsigned code = STEP_IS_LONG;

	time = MAX(time, writing->time);
	if (is_coarse) {
		step = (time >> PACKED_COARSE_SHIFT) - (writing->time >> PACKED_COARSE_SHIFT);
		code = MIN(step, STEP_IS_LONG);
		time = MAX(time & -(UINT64_C(1) << PACKED_COARSE_SHIFT), writing->time);
	} else {
		step = time - writing->time;
	}
	writing->time = time;
	if (code == STEP_IS_LONG)
		writing->times = put_number(writing->times, step);
	*writing->steps = 0;
	writing->steps += !place;
	writing->steps[-1] |= code << place * STEP_BITS;
}

size_t call_encoder_add(struct call_encoder *encoder, uint8_t **ends, struct record_span *span,
			size_t most, uint64_t latest)
{
	struct call_writing writing = { ends[COLUMN_SHAPES],  ends[COLUMN_DISTANCES],
					ends[COLUMN_STEPS],   ends[COLUMN_TIMES],
					encoder->time,	      encoder->call_count,
					encoder->block_count, encoder->stack };
	uint8_t **new_blocks = &ends[COLUMN_NEW_BLOCKS];
	struct record_span rest = *span;
	size_t done = 0;

	for (; done < most && rest.next < rest.end; done++) {
		const uint64_t first = *rest.next;
		const bool is_coarse = first & RECORD_IS_ALONE;
		struct pool_call call;

		if (!pool_call_take(&rest, &call))
			break;
		*writing.shapes++ = call.event | (is_coarse ? SHAPE_IS_COARSE : 0) |
				    (call.stack ? SHAPE_HAS_STACK : 0);
		/* Stacks are numbered as they first occur, so one often follows its neighbour. */
		if (call.stack) {
			writing.shapes = put_number(writing.shapes,
						    zigzag((uint64_t) call.stack - writing.stack));
			writing.stack = call.stack;
		}
		if (!heap_event_frees(call.event)) {
			writing.shapes = put_number(writing.shapes, call.size);
			if (unlikely(call.event == HEAP_REALLOC))
				put_block(encoder, &writing, new_blocks, call.extra, true);
			else if (unlikely(heap_event_has_extra(call.event)))
				writing.shapes = put_number(writing.shapes, call.extra);
			if (unlikely(call.event == HEAP_POSIX_MEMALIGN))
				writing.shapes = put_number(writing.shapes, call.error);
		}
		put_block(encoder, &writing, new_blocks, call.block, heap_event_frees(call.event));
		put_time(&writing, MIN(record_time(first), latest), is_coarse);
	}
	*span = rest;
	ends[COLUMN_SHAPES] = writing.shapes;
	ends[COLUMN_DISTANCES] = writing.distances;
	ends[COLUMN_STEPS] = writing.steps;
	ends[COLUMN_TIMES] = writing.times;
	encoder->time = writing.time;
	encoder->call_count = writing.call_count;
	encoder->block_count = writing.block_count;
	encoder->stack = writing.stack;
	return done;
}
