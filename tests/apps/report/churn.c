/*
 * Makes argv[1] allocations from 256 stacks, and keeps 1000 live. After argv[2] frees, if that is
 * given, it waits for a line.
 */
#include <unistd.h>

#include "common.h"

enum {
	LIVE_BLOCKS = 1000,
	LEVELS = 8
};

static void *blocks[LIVE_BLOCKS];

APART static void *descend(unsigned path, int levels)
{
	void *block;

	if (!levels)
		return used(malloc(16 + path % 200));
	if (path & 1) {
		block = descend(path >> 1, levels - 1);
		__asm__ volatile("# odd");
	} else {
		block = descend(path >> 1, levels - 1);
		__asm__ volatile("# even");
	}
	return block;
}

int main(int argc, char **argv)
{
	long count = atol(argv[1]);
	long pause_at = argc > 2 ? atol(argv[2]) : count;
	char line;

	for (long i = -LIVE_BLOCKS; i < count; i++) {
		long slot = (i + LIVE_BLOCKS) % LIVE_BLOCKS;

		if (i == pause_at)
			CHECK(write(1, "ready\n", 6) == 6 && read(0, &line, 1) == 1);
		if (i >= 0)
			free(blocks[slot]);
		if (i + LIVE_BLOCKS < count)
			blocks[slot] = descend((unsigned) i * 2654435761U >> 8, LEVELS);
	}
	return 0;
}
