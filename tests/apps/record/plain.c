/* Needs nothing but libc, so that it can be built in any way. */
#include <stdlib.h>

static void *volatile kept;

__attribute__((noinline)) static void allocate(void)
{
	kept = malloc(3001);
}

int main(void)
{
	allocate();
	return 0;
}
