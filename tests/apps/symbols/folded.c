/* Functions with the same code. Built twice, the second time with SECOND, it has them in two units.
 */
#include <stdlib.h>

extern void *volatile kept;

#ifdef SECOND
void *volatile kept;

static inline __attribute__((always_inline)) void in_cherry(int size)
{
	kept = malloc(size);
}

__attribute__((noinline)) void cherry(int size)
{
	in_cherry(size);
}
#else
static inline __attribute__((always_inline)) void in_pear(int size)
{
	kept = malloc(size);
}

__attribute__((noinline)) void pear(int size)
{
	in_pear(size);
}

static inline __attribute__((always_inline)) void in_apple(int size)
{
	kept = malloc(size);
}

__attribute__((noinline)) static void apple(int size)
{
	in_apple(size);
}

void cherry(int size);

int main(int count, char **arguments)
{
	pear(count);
	apple(count + 1);
	cherry(count + 2);
	return !arguments;
}
#endif
