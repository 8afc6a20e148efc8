#include "packer/call_encoder.h"

#include <sys/param.h>

#include "packer/column_numbers.h"

size_t call_encoder_add(struct call_encoder *encoder, uint8_t **ends, struct record_span *span,
			size_t most, uint64_t latest)
{
	uint8_t *shapes = ends[COLUMN_SHAPES], *blocks = ends[COLUMN_BLOCKS];
	uint8_t *times = ends[COLUMN_TIMES];
	size_t done = 0;

	for (; done < most && span->next < span->end; done++) {
		const uint64_t first = *span->next;
		const unsigned shift = first & RECORD_IS_ALONE ? PACKED_COARSE_SHIFT : 0;
		uint64_t time = MAX(MIN(record_time(first), latest), encoder->time);
		struct pool_call call;

		if (!pool_call_take(span, &call))
			break;
		times = put_number(times, (time >> shift) - (encoder->time >> shift));
		encoder->time = MAX(encoder->time, time >> shift << shift);
		*shapes++ = call.event | (shift ? SHAPE_IS_COARSE : 0) |
			    (call.stack ? SHAPE_HAS_STACK : 0);
		shapes = put_number_if(shapes, call.stack, call.stack);
		shapes = put_number_if(shapes, call.size, !heap_event_frees(call.event));
		blocks = put_number(blocks, zigzag(call.block - encoder->last_new[0]));
		encoder->last_new[0] = call.block;
		if (heap_event_has_extra(call.event))
			shapes = put_number(shapes, call.extra);
		if (call.event == HEAP_POSIX_MEMALIGN)
			shapes = put_number(shapes, call.error);
	}
	ends[COLUMN_SHAPES] = shapes;
	ends[COLUMN_BLOCKS] = blocks;
	ends[COLUMN_TIMES] = times;
	return done;
}
