/* SPDX-License-Identifier: MIT */
/* The file that record, the packer and one user's recorded processes all map. */
#ifndef PROTOCOL_CONTROL_RECORDING_FILE_H
#define PROTOCOL_CONTROL_RECORDING_FILE_H

#include "protocol/control/event_pool.h"
#include "protocol/control/recording_state.h"

struct recording_file {
	struct recording_state state;
	struct event_pool pool;
	/* Their number comes from the size of the file, and is 0 for ordinary events. */
	struct pool_chunk chunks[] __attribute__((aligned(4096)));
};

static inline size_t recording_file_size(size_t chunk_count)
{
	return sizeof(struct recording_file) + chunk_count * sizeof(struct pool_chunk);
}

static inline size_t recording_file_chunk_count(size_t size)
{
	return (size - sizeof(struct recording_file)) / sizeof(struct pool_chunk);
}

#endif
