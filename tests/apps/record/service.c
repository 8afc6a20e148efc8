/* Allocates in the background, and obeys one command for each line of its input. */
#include <dlfcn.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "mark.h"

static __thread void *volatile kept;
static void (*begin_child)(void);

__attribute__((noinline)) static void leak(long size)
{
	kept = malloc(size);
}

__attribute__((noinline)) static void *churn(void *unused)
{
	for (;;) {
		for (int i = 0; i < 50; i++) {
			kept = malloc(29);
			free(kept);
		}
		usleep(1000);
	}
	return unused;
}

/* Its sizes do not compress, so a packed trace grows too. */
__attribute__((noinline)) static void *scatter(void *unused)
{
	for (;;) {
		for (int i = 0; i < 1000; i++) {
			kept = malloc(4096 + random() % 65536);
			free(kept);
		}
		usleep(1000);
	}
	return unused;
}

__attribute__((noinline)) static void spin(void)
{
	for (clock_t end = clock() + CLOCKS_PER_SEC / 10; clock() < end;) {
		for (int i = 0; i < 50000; i++)
			kept = NULL;
	}
}

__attribute__((noinline)) static void nap(void)
{
	usleep(50000);
	kept = NULL;
}

static void *leak_in_thread(void *size)
{
	leak((long) size);
	return NULL;
}

static void ignore(int number)
{
	(void) number;
}

static void obey(const char *command, const char *argument)
{
	pthread_t thread;

	if (!strcmp(command, "leak")) {
		leak(atol(argument));
	} else if (!strcmp(command, "mark")) {
		MARK("mark", atol(argument));
	} else if (!strcmp(command, "spin")) {
		spin();
	} else if (!strcmp(command, "nap")) {
		nap();
	} else if (!strcmp(command, "scatter")) {
		pthread_create(&thread, NULL, scatter, NULL);
	} else if (!strcmp(command, "churn")) {
		pthread_create(&thread, NULL, churn, NULL);
	} else if (!strcmp(command, "thread")) {
		pthread_create(&thread, NULL, leak_in_thread, (void *) atol(argument));
		pthread_join(thread, NULL);
	} else if (!strcmp(command, "load")) {
		begin_child = dlsym(dlopen(argument, RTLD_NOW), "begin_child");
	} else if (!strcmp(command, "run")) {
		if (system(argument))
			abort();
	} else if (!strcmp(command, "filter")) {
		struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);

		prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
		prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){ 1, &allow });
	} else if (!strcmp(command, "hide")) {
		prctl(PR_SET_DUMPABLE, 0);
	} else if (!strcmp(command, "pause")) {
		signal(SIGUSR1, ignore);
		puts("done");
		pause();
	} else if (!strcmp(command, "worker")) {
		if (!fork()) {
			signal(SIGUSR1, ignore);
			pause();
			leak(70010);
			puts("done");
			pause();
			_exit(0);
		}
	} else if (!strcmp(command, "exec")) {
		execl(argument, argument, NULL);
	} else if (!strcmp(command, "fork")) {
		if (!fork()) {
			if (begin_child)
				begin_child();
			leak(atol(argument));
			_exit(0);
		}
		wait(NULL);
	}
}

int main(void)
{
	char line[4096];

	/* Under Yama, only an ancestor could attach. */
	prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
	setlinebuf(stdout);
	printf("ready %d\n", getpid());
	while (fgets(line, sizeof(line), stdin)) {
		const char *command = strtok(line, " \n");

		obey(command, strtok(NULL, "\n"));
		puts("done");
	}
	return 7;
}
