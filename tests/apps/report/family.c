/* A parent, a child that frees what it inherited, and a child that runs another program. */
#include <sys/wait.h>
#include <unistd.h>

#include "common.h"

APART static void *inherited(void)
{
	return used(malloc(1000));
}

APART static void leak_in_child(void)
{
	used(malloc(200));
}

APART static void live_at_exec(void)
{
	used(malloc(5000));
}

APART static void leak_after_exec(void)
{
	used(malloc(30));
}

int main(int argc, char **argv)
{
	void *freed_by_both, *freed_by_child;

	if (argc > 1) {
		leak_after_exec();
		return 0;
	}
	freed_by_both = inherited();
	freed_by_child = inherited();
	if (!fork()) {
		free(freed_by_both);
		free(freed_by_child);
		leak_in_child();
		exit(0);
	}
	wait(NULL);
	if (!fork()) {
		live_at_exec();
		execl(argv[0], argv[0], "again", NULL);
		abort();
	}
	wait(NULL);
	free(freed_by_both);
	return 0;
}
