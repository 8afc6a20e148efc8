/* SPDX-License-Identifier: MIT */
/* The file that record, the packer and one user's recorded processes all map. */
#ifndef PROTOCOL_CONTROL_SHARED_FILE_H
#define PROTOCOL_CONTROL_SHARED_FILE_H

#include "protocol/control/event_pool.h"
#include "protocol/control/shared_state.h"

struct shared_file {
	struct shared_state state;
	struct event_pool pool;
	/* Their number comes from the size of the file, and is 0 for ordinary events. */
	struct pool_slab slabs[] __attribute__((aligned(4096)));
};

static inline size_t shared_file_size(size_t slab_count)
{
	return sizeof(struct shared_file) + slab_count * sizeof(struct pool_slab);
}

static inline size_t shared_file_slab_count(size_t size)
{
	return (size - sizeof(struct shared_file)) / sizeof(struct pool_slab);
}

#endif
