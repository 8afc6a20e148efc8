/* Allocates and sleeps, in a child too. */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/common.h"

APART static void doze(void)
{
	used(malloc(3001));
	usleep(100000);
	STAY();
}

int main(void)
{
	const pid_t child = fork();

	doze();
	if (child)
		printf("%d %d\n", getpid(), wait(NULL));
	return 0;
}
