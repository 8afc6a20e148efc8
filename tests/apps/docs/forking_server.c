/*
 * Does what servers do to a tracer: its workers are forked, close their descriptors, take another
 * name, and allocate as fast as they can. With SERVICE set, two workers start at once, but all work
 * waits for a file "go". It writes the workers' pids to "workers", and last of all makes "done".
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	REQUESTS = 100000
};

static void *volatile request;

static void await_work(void)
{
	while (getenv("SERVICE") && access("go", F_OK))
		usleep(10000);
}

__attribute__((noinline)) static void serve(void)
{
	for (int i = 0; i < REQUESTS; i++) {
		request = malloc(4321);
		free(request);
	}
}

static pid_t start_worker(void)
{
	pid_t pid = fork();

	if (pid)
		return pid;
	for (int descriptor = 3; descriptor < 1024; descriptor++)
		close(descriptor);
	prctl(PR_SET_NAME, "worker");
	await_work();
	serve();
	exit(0);
}

int main(void)
{
	pid_t first = start_worker(), second = start_worker(), late;
	FILE *list;
	int status;

	fputs("Running\n", stderr);
	await_work();
	late = start_worker();
	while (wait(&status) > 0) {
		if (status)
			return 1;
	}
	list = fopen("workers", "w");
	return !list || fprintf(list, "%d %d %d\n", first, second, late) < 0 || fclose(list) ||
	       !fopen("done", "w");
}
