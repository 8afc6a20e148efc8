/* Prints the number of each signal that it gets, until SIGTERM. */
#include <signal.h>
#include <stdio.h>

int main(void)
{
	sigset_t all;
	int number;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	setvbuf(stdout, NULL, _IOLBF, 0);
	puts("ready");
	while (!sigwait(&all, &number) && number != SIGTERM)
		printf("%d\n", number);
	return 0;
}
