/* Leaks 800 bytes through ALLOCATE, which the build defines. */
#include <stdlib.h>

#ifndef ALLOCATE
#define ALLOCATE malloc(800)
#endif

static void *volatile block;

int main(void)
{
	free(block = malloc(1));
	block = ALLOCATE;
	return 0;
}
