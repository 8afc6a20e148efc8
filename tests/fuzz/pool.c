/* SPDX-License-Identifier: MIT */
/*
 * The input is what recorded processes have written all over two pools: their counters, their
 * slabs' headers and their records. The packer must get through it, in parts and whole.
 */
#include <string.h>

#include "common/base/cursor.h"
#include "fuzz.h"
#include "tool/base/util/hash_map.h"
#include "tool/record/packer/sweep.h"

enum {
	POOLS = 2,
	SLABS = 2,
};

static volatile size_t used;

static void use_packed(void *data, const struct packed_event *packed)
{
	(void) data;
	used += hash_buffer(packed->bytes, packed->size, 0);
}

/* A byte of length, and then that many bytes. */
static void overwrite(void *place, size_t size, struct cursor *input)
{
	struct cursor piece = cursor_take(input, cursor_u8(input));

	if (cursor_left(&piece))
		memcpy(place, piece.next, cursor_left(&piece) < size ? cursor_left(&piece) : size);
}

static void scribble(struct shared_file *file, struct cursor *input)
{
	file->pool.slabs_used = cursor_u8(input);
	overwrite(&file->pool.lost_records, sizeof(file->pool.lost_records), input);
	for (int i = 0; i < SLABS; i++) {
		overwrite(&file->slabs[i].header, sizeof(file->slabs[i].header), input);
		overwrite(file->slabs[i].words, sizeof(file->slabs[i].words), input);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct cursor input = cursor_over(data, size);
	const uint8_t choice = cursor_u8(&input);
	const struct packer_order start = { .largest_event = SMALLEST_LARGEST_EVENT,
					    .has_parts = choice & 1,
					    .ring_bytes = choice & 2 ? 4096 : 0 };
	struct sweeper *sweeper = xcalloc(1, sizeof(*sweeper));
	struct shared_file *files[POOLS];

	for (int i = 0; i < POOLS; i++)
		memset(files[i] = aligned_alloc(4096, shared_file_size(SLABS)), 0,
		       shared_file_size(SLABS));
	sweeper_init(sweeper, files[0], SLABS, &start, (struct packed_sink){ use_packed, NULL });
	sweeper_add_pool(sweeper, files[1]);
	for (unsigned turn = 0; cursor_left(&input); turn++) {
		scribble(files[turn % POOLS], &input);
		sweeper_sweep(sweeper);
		if (cursor_u8(&input) & 1)
			sweeper_begin_part(sweeper);
	}
	sweeper_drain(sweeper, PACKED_IS_LAST);
	sweeper_deinit(sweeper);
	free(sweeper);
	for (int i = 0; i < POOLS; i++)
		free(files[i]);
	return 0;
}
