/* SPDX-License-Identifier: MIT */
/*
 * Finds the blocks that a forked child inherited from its parent, for --by lost. The parent's heap
 * keeps changing after the fork. So when the parent frees a block that a child may have inherited,
 * a copy of the block's record is kept here.
 */
#ifndef TOOL_ANALYSE_HEAP_INHERITANCE_H
#define TOOL_ANALYSE_HEAP_INHERITANCE_H

#include "tool/model/heap.h"

struct origin {
	uint32_t stack, event;
};

/* A process as it was at one of its forks. */
struct fork_point {
	uint32_t process; /* its number, or 0 if it is not known */
	uint32_t epoch;	  /* how many forks the process had made, including this one */
};

/* The first block that was freed at one address after a fork. */
struct former_block {
	struct block block; /* its address is 0 if the parent had itself inherited it */
	struct origin origin;
	uint32_t epoch;
	uint32_t earlier; /* at the same address, as index + 1 */
};

struct family {
	uint32_t forks;
	struct fork_point birth;
};

/* A zeroed struct is ready for use. */
struct inheritance {
	VECTOR(struct family) families; /* by process number */
	VECTOR(struct fork_point) forks;
	VECTOR(struct former_block) former_blocks;
	struct hash_map forks_by_id, latest_by_block; /* index + 1 */
};

void inheritance_deinit(struct inheritance *inheritance);

/*
 * Notes a fork by the process, unless id is 0. origin is the id of the fork that created the
 * process itself, or 0.
 */
void inheritance_add_fork(struct inheritance *inheritance, const struct process *process,
			  uint64_t id, uint64_t origin);

static inline struct family inheritance_family(const struct inheritance *inheritance,
					       uint32_t process)
{
	return process < inheritance->families.count ? inheritance->families.items[process]
						     : (struct family){ 0 };
}

/* Call this for each free in a process that has forked. */
void inheritance_note_free(struct inheritance *inheritance, const struct process *process,
			   uint64_t address, struct block block, struct origin origin);

/*
 * Returns the block that was at the address at that fork. Returns NULL if nothing has been freed
 * there since.
 */
const struct former_block *inheritance_find(const struct inheritance *inheritance,
					    struct fork_point fork, uint64_t address);

#endif
