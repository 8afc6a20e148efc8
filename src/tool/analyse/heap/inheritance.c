/* SPDX-License-Identifier: MIT */
#include "tool/analyse/heap/inheritance.h"

#include "tool/model/call_tree.h"

void inheritance_deinit(struct inheritance *inheritance)
{
	vector_deinit(&inheritance->families);
	vector_deinit(&inheritance->forks);
	vector_deinit(&inheritance->former_blocks);
	hash_map_deinit(&inheritance->forks_by_id);
	hash_map_deinit(&inheritance->latest_by_block);
}

void inheritance_add_fork(struct inheritance *inheritance, const struct process *process,
			  uint64_t id, uint64_t origin)
{
	struct family *family = annotation_at(&inheritance->families, process->number);
	const uint32_t birth = hash_map_get(&inheritance->forks_by_id, origin);

	/* A parent comes before its child, so no trace can make a ring of them. */
	if (birth && inheritance->forks.items[birth - 1].process < process->number)
		family->birth = inheritance->forks.items[birth - 1];
	if (!id)
		return;
	vector_push(&inheritance->forks, (struct fork_point){ process->number, ++family->forks });
	*hash_map_slot(&inheritance->forks_by_id, id) = inheritance->forks.count;
}

void inheritance_note_free(struct inheritance *inheritance, const struct process *process,
			   uint64_t address, struct block block, struct origin origin)
{
	const uint32_t epoch = inheritance_family(inheritance, process->number).forks;
	uint32_t *latest = hash_map_slot(&inheritance->latest_by_block,
					 address ^ hash_number(process->number));

	if (*latest && inheritance->former_blocks.items[*latest - 1].epoch == epoch)
		return;
	vector_push(&inheritance->former_blocks,
		    (struct former_block){ block, origin, epoch, *latest });
	*latest = inheritance->former_blocks.count;
}

const struct former_block *inheritance_find(const struct inheritance *inheritance,
					    struct fork_point fork, uint64_t address)
{
	const struct former_block *found = NULL;

	for (uint32_t number = hash_map_get(&inheritance->latest_by_block,
					    address ^ hash_number(fork.process));
	     number && inheritance->former_blocks.items[number - 1].epoch >= fork.epoch;
	     number = found->earlier)
		found = &inheritance->former_blocks.items[number - 1];
	return found;
}
