/* Watches its own memory and limits, in the way that its first argument names. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/common.h"

static long kibibytes(const char *name)
{
	FILE *file = fopen("/proc/self/status", "r");
	char line[256];

	while (fgets(line, sizeof(line), file) && strncmp(line, name, strlen(name)) != 0)
		continue;
	fclose(file);
	return strtol(line + strlen(name), NULL, 10);
}

static void *allocate(void *unused)
{
	used(malloc(3001));
	return unused;
}

static void start_small_thread(void *(*run)(void *), pthread_t *ret)
{
	pthread_attr_t attributes;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, 128 << 10);
	CHECK(!pthread_create(ret, &attributes, run, NULL));
}

/* Prints how much is locked. Its own memory must be, whether it was mapped before or after. */
static void lock_all(void)
{
	char *before = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
	     *after;
	pthread_t thread;

	if (mlockall(MCL_CURRENT | MCL_FUTURE))
		exit(3);
	start_small_thread(allocate, &thread);
	pthread_join(thread, NULL);
	after = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	CHECK(madvise(before, 4096, MADV_DONTNEED) && madvise(after, 4096, MADV_DONTNEED));
	printf("%ld\n", kibibytes("VmLck:"));
}

static void *idle(void *unused)
{
	pause();
	return unused;
}

static void run_programs(void)
{
	static char *large[2001];
	pid_t child;

	for (int i = 0; i < 2000; i++)
		large[i] = "A=1";
	CHECK(!system("true") && !pclose(popen("true", "r"))); /* NOLINT(cert-env33-c) */
	child = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
	if (!child)
		_exit(execle("/bin/true", "true", NULL, large));
	CHECK(waitpid(child, NULL, 0) == child);
}

/* Prints how much it has grown, after a line of input. */
static void grow(void)
{
	pthread_t thread;
	long before;

	start_small_thread(idle, &thread);
	getchar();
	run_programs();
	before = kibibytes("VmSize:");
	for (int i = 0; i < 30; i++)
		run_programs();
	printf("%ld\n", kibibytes("VmSize:") - before);
}

/* The child renames itself, sleeps and forbids sockets. The parent then runs a program. */
static void after_vfork(char **command)
{
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_getppid, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};

	/* NOLINTBEGIN(clang-analyzer-*fork) */
	if (!vfork()) {
		prctl(PR_SET_NAME, "borrower");
		usleep(20000);
		_exit(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
		      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){ 4, steps }));
	}
	/* NOLINTEND(clang-analyzer-*fork) */
	allocate(NULL);
	execv(*command, command);
}

int main(int count, char **words)
{
	CHECK(count > 1);
	if (!strcmp(words[1], "lock"))
		lock_all();
	else if (!strcmp(words[1], "grow"))
		grow();
	else
		after_vfork(words + 2);
	return 0;
}
