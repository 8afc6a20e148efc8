/* Usage: bad_free twice|wild|neither   It crashes in each case. */
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static __attribute__((noipa)) char *make(void)
{
	return malloc(100);
}

static __attribute__((noipa)) void drop(char *block)
{
	free(block);
}

static __attribute__((noipa)) void drop_again(char *block)
{
	free(block);
}

int main(int argc, char **argv)
{
	char *block = make(), *kept = make();

	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
	memset(kept, 0, 100);
	drop(block);
	/* NOLINTBEGIN(clang-analyzer-unix.Malloc): these are the faults that the report must show.
	 */
	if (argc > 1 && !strcmp(argv[1], "twice"))
		drop_again(block);
	if (argc > 1 && !strcmp(argv[1], "wild"))
		drop_again(kept + 32);
	/* NOLINTEND(clang-analyzer-unix.Malloc) */
	abort();
}
