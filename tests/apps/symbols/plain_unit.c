/* All its code is in one section, so its range lists count from the unit's own address. */
#include <stdlib.h>

static inline __attribute__((always_inline)) void *checked(size_t size)
{
	void *block = malloc(size);

	while (__builtin_expect(!block, 0))
		block = calloc(++size, 1);
	return block;
}

void fill_blocks(void **blocks, int count)
{
	for (int i = 0; i < count; i++)
		blocks[i] = i % 3 ? checked(i) : checked(rand());
}
