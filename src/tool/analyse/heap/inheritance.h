/* SPDX-License-Identifier: MIT */
/*
 * The blocks that a forked child has from its parent, for --by lost. The parent goes on to change
 * its heap, so what it had at each fork is kept as each such block ends.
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
	uint32_t epoch;	  /* how many forks it had made, with this one */
};

/* The first block that was freed at one address after a fork. */
struct former_block {
	struct block block; /* it has no address if the process had inherited it in turn */
	struct origin origin;
	uint32_t epoch;
	uint32_t earlier; /* at the same address, as index + 1 */
};

struct family {
	uint32_t forks;
	struct fork_point birth;
};

/* All zeroes is an empty one. */
struct inheritance {
	VECTOR(struct family) families; /* by process number */
	VECTOR(struct fork_point) forks;
	VECTOR(struct former_block) former_blocks;
	struct hash_map forks_by_id, latest_by_block; /* index + 1 */
};

void inheritance_deinit(struct inheritance *inheritance);

/* The process forks, unless the id is 0. origin is the id of the fork that made the process, or 0.
 */
void inheritance_add_fork(struct inheritance *inheritance, const struct process *process,
			  uint64_t id, uint64_t origin);

static inline struct family inheritance_family(const struct inheritance *inheritance,
					       uint32_t process)
{
	return process < inheritance->families.count ? inheritance->families.items[process]
						     : (struct family){ 0 };
}

/* For a process that has forked. */
void inheritance_note_free(struct inheritance *inheritance, const struct process *process,
			   uint64_t address, struct block block, struct origin origin);

/* NULL if nothing has been freed at the address since that fork. */
const struct former_block *inheritance_find(const struct inheritance *inheritance,
					    struct fork_point fork, uint64_t address);

#endif
