/* A library that calls tests/apps/record/entangled.c from its constructor, or from its calloc. */
#include <stddef.h>

#ifdef IS_ALLOCATOR

void in_calloc(void) __attribute__((weak));
void *__libc_calloc(size_t count, size_t size);

void *calloc(size_t count, size_t size)
{
	if (in_calloc)
		in_calloc();
	return __libc_calloc(count, size);
}

#else

void in_constructor(void);

__attribute__((constructor)) static void start(void)
{
	in_constructor();
}

#endif
