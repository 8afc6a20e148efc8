/* Maps, moves and unmaps in units of 64 KiB, a whole number of pages everywhere. */
#include <sys/mman.h>

#include "common.h"

#define UNIT 65536L
#define MAP(address, units, flags) \
	used(mmap(address, UNIT *(units), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | (flags), -1, 0))

APART static char *with_hole(void)
{
	return MAP(NULL, 10, 0);
}

APART static char *to_grow(void)
{
	return MAP(NULL, 2, 0);
}

APART static char *grown(char *range)
{
	return used(mremap(range, 2 * UNIT, 20 * UNIT, MREMAP_MAYMOVE));
}

APART static void on_top(char *address)
{
	MAP(address, 1, MAP_FIXED);
}

int main(void)
{
	char *first = with_hole(), *second = grown(to_grow());

	CHECK(MAP(NULL, 0, 0) == MAP_FAILED);
	CHECK(munmap(first + 1, UNIT));
	CHECK(!munmap(first + 4 * UNIT, 3 * UNIT));
	CHECK(!munmap(second, 20 * UNIT));
	on_top(first);
	return 0;
}
