/* SPDX-License-Identifier: MIT */
/* Ends with a gigabyte in ten million blocks, which point to each other at random. */
#include <stdlib.h>

enum {
	BLOCKS = 10 * 1000 * 1000,
	WORDS = 13,
	POINTERS = 3,
};

void **volatile last;

int main(void)
{
	void ***all = malloc(BLOCKS * sizeof(*all));

	for (long i = 0; i < BLOCKS; i++) {
		all[i] = calloc(WORDS, sizeof(void *));
		all[i][0] = last;
		for (int word = 1; i && word < POINTERS; word++)
			all[i][word] = all[random() % i];
		last = all[i];
	}
	free(all);
	return 0;
}
