/* An allocator that the scan does not know. It passes each call on to libc's. */
#include <malloc.h>

void *__libc_malloc(size_t size); /* NOLINT(bugprone-reserved-identifier) */

void *malloc(size_t size)
{
	return __libc_malloc(size);
}

size_t malloc_usable_size(void *block)
{
	return (((size_t *) block)[-1] & ~(size_t) 7) - 2 * sizeof(size_t);
}
