/* Allocates and frees on several threads, with whatever allocator is loaded. */
#include "mark.h"
#include "provider/branches.h"

FRAME static void use_heap(void)
{
	char *block = malloc(100), *larger;

	USE(block);
	larger = realloc(block, 100 * KIB);
	REQUIRE(larger);
	MARK("", 0);
	free(larger);
	STAY();
}

FRAME static void *work(void *unused)
{
	for (int i = 0; i < 100; i++)
		branch_out(i, 2, use_heap);
	return NULL;
}

int main(void)
{
	pthread_t threads[4];

	for (size_t i = 0; i < LENGTH(threads); i++)
		threads[i] = start_thread(work, NULL);
	work(NULL);
	for (size_t i = 0; i < LENGTH(threads); i++)
		join(threads[i]);
	return 0;
}
