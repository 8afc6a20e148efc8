/* Known amounts, in the shapes that would bias a careless sampler. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SITE static __attribute__((noipa))

static void *volatile sink;

SITE void tiny(void)
{
	free(sink = malloc(1));
}

SITE void empty(void)
{
	free(sink = malloc(0)); /* NOLINT(clang-analyzer-optin.portability.UnixAPI) */
}

SITE void huge(void)
{
	sink = malloc(8 << 20);
}

/* Together, these two count as exactly one interval of 4K. */
SITE void tick(void)
{
	free(sink = malloc(4000));
}

SITE void tock(void)
{
	free(sink = malloc(94));
}

SITE void zeroed(void)
{
	sink = calloc(10, 30);
}

SITE void aligned(void)
{
	sink = aligned_alloc(64, 640);
}

SITE void *resized(void *block)
{
	return sink = realloc(block, 900);
}

SITE void outgrown(void)
{
	sink = resized(sink = malloc(500));
}

SITE void not_resized(void)
{
	static volatile size_t too_much = PTRDIFF_MAX;

	sink = malloc(2 << 20);
	if (realloc(sink, too_much))
		abort();
}

SITE void in_child(void)
{
	sink = malloc(400);
}

static void repeat(void (*site)(void), long count)
{
	while (count--)
		site();
}

int main(int count, char **words)
{
	if (count > 1 && !strcmp(words[1], "forks")) {
		huge();
		for (int i = 0; i < 200; i++) {
			if (!fork()) {
				repeat(in_child, 5);
				_exit(0);
			}
			wait(NULL);
		}
		return 0;
	}
	repeat(tiny, 4000000);
	repeat(empty, 4000000);
	repeat(huge, 3);
	for (int i = 0; i < 20000; i++) {
		tick();
		tock();
	}
	repeat(zeroed, 20000);
	repeat(aligned, 10000);
	repeat(outgrown, 10000);
	not_resized();
	return 0;
}
