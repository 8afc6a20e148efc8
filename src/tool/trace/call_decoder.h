/* Reads the heap's calls from the columns of a packed event. */
#ifndef TOOL_TRACE_CALL_DECODER_H
#define TOOL_TRACE_CALL_DECODER_H

#include "tool/trace/unpacked_batch.h"

enum {
	/* So many zeroes must follow each column. The ends are then checked only once for a call.
	 */
	COLUMN_PADDING = 8 * PACKED_LONGEST_NUMBER
};

struct call_decoder {
	uint64_t time; /* of the run's latest call, in the packed unit */
	const uint8_t *next[COLUMN_COUNT], *ends[COLUMN_COUNT];
	uint64_t block;
};

void call_decoder_init(struct call_decoder *decoder, const struct byte_buffer *columns);

/* Returns false if the columns do not hold so many valid calls. None is given an earlier time. */
bool call_decoder_take(struct call_decoder *decoder, struct unpacked_record *records, size_t count,
		       int64_t earliest);

/* Whether the columns held exactly the calls that were taken. */
bool call_decoder_is_at_end(const struct call_decoder *decoder);

#endif
