/* SPDX-License-Identifier: MIT */
/* Holds a gigabyte in ten million blocks, and replaces each of them a few times. */
#include <stdlib.h>
#include <string.h>

enum {
	BLOCKS = 10 * 1000 * 1000,
	BLOCK_SIZE = 100,
};

static void *blocks[BLOCKS];

int main(int argc, char **argv)
{
	const long passes = argc > 1 ? strtol(argv[1], NULL, 10) : 1;

	for (long pass = 0; pass < passes; pass++) {
		for (size_t i = 0; i < BLOCKS; i++) {
			free(blocks[i]);
			blocks[i] = malloc(BLOCK_SIZE);
			if (!blocks[i])
				return 1;
			memset(blocks[i], (int) pass + 1, BLOCK_SIZE);
		}
	}
	return *(char *) blocks[BLOCKS - 1] != (char) passes;
}
