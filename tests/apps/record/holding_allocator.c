/* An allocator that waits for a byte of input before it gives out one size. */
#include <stdio.h>

void *__libc_malloc(size_t size);

void *malloc(size_t size)
{
	if (size == 70009) {
		puts("done");
		getchar();
	}
	return __libc_malloc(size);
}
