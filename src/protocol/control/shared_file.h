/* SPDX-License-Identifier: MIT */
/*
 * The layout of the shared file, which record, the packer and all recorded processes of one user
 * map. It holds the settings and notes (shared_state.h), followed by the pool (event_pool.h).
 */
#ifndef PROTOCOL_CONTROL_SHARED_FILE_H
#define PROTOCOL_CONTROL_SHARED_FILE_H

#include "protocol/control/event_pool.h"
#include "protocol/control/shared_state.h"

struct shared_file {
	struct shared_state state;
	struct event_pool pool;
	/*
	 * The number of slabs follows from the file's size. There are none if the recording uses
	 * ordinary events in place of packed ones.
	 */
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
