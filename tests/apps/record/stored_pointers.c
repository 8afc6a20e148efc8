/*
 * Replaces a cache's entry each millisecond, until its input ends. The argument says which call
 * goes through a pointer that was stored at the start: "free", or "malloc" with no free at all, or
 * neither.
 */
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "report/common.h"

int main(int count, char **words)
{
	void *(*volatile allocate)(size_t) = malloc;
	void (*volatile destroy)(void *) = free;
	const char *stored = words[count - 1];
	void *entry = NULL;

	printf("ready %d\n", getpid());
	fflush(stdout);
	while (!poll(&(struct pollfd){ .events = POLLIN }, 1, 1)) {
		if (!strcmp(stored, "malloc")) {
			used(allocate(20000));
			continue;
		}
		if (!strcmp(stored, "free"))
			destroy(entry);
		else
			free(entry);
		entry = used(malloc(20000));
	}
	free(entry);
	return 0;
}
