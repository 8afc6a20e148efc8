/* SPDX-License-Identifier: MIT */
/* A made-up server after a burst of logins. It leaks nothing, and yet its RSS stays high. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
	LOGINS = 50000,
	REQUEST_SIZE = 2000,
};

static char *requests[LOGINS], *names[LOGINS];

static __attribute__((noinline)) void read_request(int number)
{
	requests[number] = calloc(1, REQUEST_SIZE);
	snprintf(requests[number], REQUEST_SIZE, "user%d", number);
}

static __attribute__((noinline)) void remember_user(int number)
{
	names[number] = strdup(requests[number]);
}

int main(int argc, char **argv)
{
	/* With an argument, the names get their memory before any request is read. */
	char(*table)[16] = argc > 1 && *argv[1] ? malloc(LOGINS * sizeof(*table)) : NULL;

	for (int i = 0; i < LOGINS; i++) {
		read_request(i);
		if (table)
			names[i] = memcpy(table[i], requests[i], sizeof(*table));
		else
			remember_user(i);
	}
	for (int i = 0; i < LOGINS; i++)
		free(requests[i]);
	printf("%d users are logged in, from %s on\n", LOGINS, names[0]);
	sleep(2);
	for (int i = 0; i < LOGINS && !table; i++)
		free(names[i]);
	free(table);
	return 0;
}
