/* An allocator that builds its aligned calls on one another, through their public names. */
#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

void *aligned_alloc(size_t alignment, size_t size)
{
	return memalign(alignment, size);
}

void *valloc(size_t size)
{
	return aligned_alloc(getpagesize(), size);
}
