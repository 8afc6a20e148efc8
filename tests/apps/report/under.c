/* Blocks that are allocated under one function, and freed or moved elsewhere. */
#include "common.h"

APART static void *chosen(void *block, size_t size)
{
	return used(realloc(block, size));
}

APART static void *elsewhere(void *block, size_t size)
{
	return used(realloc(block, size));
}

int main(void)
{
	free(chosen(NULL, 100));
	free(elsewhere(chosen(NULL, 200), 9000));
	free(chosen(elsewhere(NULL, 7000), 300));
	elsewhere(NULL, 8000);
	chosen(chosen(NULL, 50), 40);
	return 0;
}
