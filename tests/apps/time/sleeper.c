/* Allocates and sleeps, in a child too. */
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "direct_call.h"
#include "report/common.h"

APART static void doze(void)
{
	used(malloc(3001));
	/* The kernel follows frame pointers, which libc does not keep. */
	DIRECT_CALL(SYS_nanosleep, (long) &(struct timespec){ 0, 100 * 1000 * 1000 });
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
