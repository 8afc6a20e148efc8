/* A program with its allocator built in. */
#include <stddef.h>
#include <string.h>

static _Alignas(16) char arena[16 << 20];
static size_t used;

void *malloc(size_t size)
{
	return arena + __atomic_fetch_add(&used, (size + 15) & ~(size_t) 15, __ATOMIC_RELAXED);
}

void *calloc(size_t count, size_t size)
{
	return malloc(count * size);
}

void *realloc(void *block, size_t size)
{
	return block ? memmove(malloc(size), block, size) : malloc(size);
}

void free(void *block)
{
	(void) block;
}

int main(void)
{
	return !malloc(100);
}
