/*
 * Looks for another user's events in all memory that it shares, and spoils what it can write there.
 * It takes the user to become, and what else to do first: "chroot", "threads" or "syscall".
 */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/common.h"

enum {
	ROOTS_SIZE = 0x1d3a7,
	/* As a record in the pool has it. */
	SIZE_AT = 28,
	TURNS = 100000,
};

APART static void *churn(void *unused)
{
	for (int i = 0; i < TURNS; i++)
		free(used(malloc(29)));
	return unused;
}

static int has(char **words, const char *word)
{
	while (*words && strcmp(*words, word) != 0)
		words++;
	return *words != NULL;
}

static void search_shared_memory(FILE *maps, int spoils)
{
	char line[512], rights[5];
	unsigned long *start, *end;

	while (fgets(line, sizeof(line), maps)) {
		/* NOLINTNEXTLINE(cert-err34-c) */
		if (sscanf(line, "%p-%p %4s", (void **) &start, (void **) &end, rights) != 3 ||
		    strcmp(rights, "rw-s") != 0)
			continue;
		/* An ordinary event has it whole, at any place. */
		CHECK(!memmem(start, (char *) end - (char *) start, &(size_t){ ROOTS_SIZE },
			      sizeof(size_t)));
		for (unsigned long *word = start; word < end; word++) {
			CHECK(*word >> SIZE_AT != ROOTS_SIZE);
			if (spoils)
				*word = random() * 0x9e3779b97f4a7c15;
		}
		if (spoils)
			syscall(SYS_exit, 0);
	}
}

int main(int count, char **words)
{
	const uid_t user = count > 1 ? strtol(words[1], NULL, 10) : 0;
	pthread_t threads[2] = { 0 };
	int status;
	FILE *maps;

	used(malloc(ROOTS_SIZE));
	if (fork()) {
		wait(&status);
		used(malloc(3002));
		return status != 0;
	}
	CHECK((maps = fopen("/proc/self/maps", "r")) && (!has(words, "chroot") || !chroot(".")));
	for (int i = 0; i < 2 && has(words, "threads"); i++)
		pthread_create(&threads[i], NULL, churn, NULL);
	usleep(1000);
	CHECK(!setgid(user) &&
	      !(has(words, "syscall") ? syscall(SYS_setresuid, user, user, user) : setuid(user)));
	for (int i = 0; i < 2 && has(words, "threads"); i++)
		pthread_join(threads[i], NULL);
	used(malloc(3001));
	search_shared_memory(maps, has(words, "spoil"));
	return 0;
}
