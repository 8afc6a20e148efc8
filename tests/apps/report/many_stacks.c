/* Allocates one block of 3000 bytes under each of 4096 stacks. */
#include <stdlib.h>

enum {
	LEVELS = 12
};

static void *volatile sink;

static void branch(unsigned path, unsigned levels) /* NOLINT(misc-no-recursion) */
{
	if (!levels)
		free(sink = malloc(3000));
	else if (path & 1)
		/* NOLINTNEXTLINE(bugprone-branch-clone): two places make two stacks. */
		branch(path >> 1, levels - 1);
	else
		branch(path >> 1, levels - 1);
}

int main(void)
{
	for (unsigned path = 0; path < 1U << LEVELS; path++)
		branch(path, LEVELS);
	return 0;
}
