/* Every way to allocate, with totals that can be worked out by hand. */
#include <malloc.h>
#include <stdint.h>

#include "common.h"

static volatile size_t too_much = SIZE_MAX / 2 + 1;

APART static void every_allocator(void)
{
	void *blocks[5];

	blocks[0] = used(malloc(10));
	blocks[1] = used(calloc(4, 5));
	blocks[2] = used(memalign(64, 30));
	blocks[3] = used(aligned_alloc(64, 64));
	CHECK(!posix_memalign(&blocks[4], 64, 50));
	for (int i = 0; i < 5; i++)
		free(used(blocks[i]));
}

APART static void every_realloc(void)
{
	void *block = used(realloc(used(NULL), 100));
	void *fence = used(malloc(1));

	block = used(realloc(block, 40));
	block = used(realloc(block, 5000));
	CHECK(!used(realloc(used(block), too_much)));
	CHECK(!used(realloc(block, 0))); /* NOLINT(clang-analyzer-optin.portability.UnixAPI) */
	free(fence);
}

APART static void failures(void)
{
	void *block = &block;

	CHECK(!used(malloc(too_much)));
	CHECK(!used(calloc(too_much, 4)));
	CHECK(posix_memalign(&block, 3, 8));
	free(used(NULL));
}

APART static void leak_after_failed_realloc(void)
{
	CHECK(!used(realloc(used(malloc(77)), too_much)));
}

APART static void *part_of_peak(void)
{
	return used(malloc(30000));
}

APART static void peak(void)
{
	void *first = part_of_peak(), *second = part_of_peak(), *third = used(malloc(20000));

	free(first);
	free(second);
	free(third);
}

APART static void large_but_later(void)
{
	free(used(malloc(70000)));
}

APART static void temporaries(void)
{
	for (int i = 0; i < 100; i++)
		free(used(malloc(8)));
}

APART static void leak_three(void)
{
	for (volatile int i = 0; i < 3; i++)
		used(malloc(1000));
}

int main(void)
{
	every_allocator();
	every_realloc();
	failures();
	leak_after_failed_realloc();
	peak();
	large_but_later();
	temporaries();
	leak_three();
	return 0;
}
