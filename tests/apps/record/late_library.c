/* Leaks as it is loaded. With HOLDS, it first waits inside the loader for a byte of input. */
#include <stdio.h>
#include <stdlib.h>

void *volatile kept;

__attribute__((constructor)) static void start_library(void)
{
#ifdef HOLDS
	puts("done");
	getchar();
#endif
	kept = malloc(70009);
}
