/*
 * Does each thing that its arguments name, as NAME or NAME=VALUE. The ways to make a process go on
 * with the next step in the child, and the ways to run a program take the rest as its command.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <pty.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "direct_call.h"
#include "record/older_glibc.h"

/* From glibc 2.39 on. */
extern __typeof__(posix_spawnp) pidfd_spawnp __attribute__((weak));

static __thread void *volatile kept;
static char **rest;
static long value;

static _Noreturn void go_on(void);

static void require(int holds)
{
	if (!holds) {
		perror(rest[-1]);
		_exit(99);
	}
}

static void await_child(long pid)
{
	int status;

	require(pid >= 0);
	if (pid) {
		require(waitpid(pid, &status, 0) == pid);
		exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
	}
}

static int cloned(void *unused)
{
	(void) unused;
	go_on();
}

static void *go_on_later(void *unused)
{
	usleep(20000);
	cloned(unused);
	return NULL;
}

/* exit flushes the streams after all destructors, under a lock that would hold back a second. */
static ssize_t write_slowly_once(void *unused, const char *bytes, size_t size)
{
	extern void _IO_list_lock(void), _IO_list_unlock(void);
	static int calls;

	(void) unused, (void) bytes;
	if (!calls++) {
		_IO_list_unlock();
		usleep(200000);
		_IO_list_lock();
	}
	return (ssize_t) size;
}

static void *churn(void *unused)
{
	for (;;) {
		kept = malloc(29);
		free(kept);
	}
	return unused;
}

static void *doze(void *all_have_allocated)
{
	kept = malloc(3001);
	pthread_barrier_wait(all_have_allocated);
	sleep(3600);
	return NULL;
}

static void start_sleepers(void)
{
	static pthread_barrier_t all_have_allocated;
	pthread_t thread;

	pthread_barrier_init(&all_have_allocated, NULL, value + 1);
	for (long i = 0; i < value; i++)
		require(!pthread_create(&thread, NULL, doze, &all_have_allocated));
	pthread_barrier_wait(&all_have_allocated);
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock(void)
{
	pthread_mutex_lock(&mutex);
}

static void unlock(void)
{
	pthread_mutex_unlock(&mutex);
}

static void *allocate_under_lock(void *unused)
{
	lock();
	usleep(200000);
	kept = malloc(29);
	unlock();
	return unused;
}

/* The next fork waits for a lock, whose holder is about to have its first event. */
static void contend_with_fork(void)
{
	pthread_t thread;

	pthread_atfork(lock, unlock, unlock);
	require(!pthread_create(&thread, NULL, allocate_under_lock, NULL));
	usleep(50000);
}

static void move_environment(void)
{
	for (char **entry = environ; *entry; entry++) {
		char *old = *entry;

		*entry = strdup(old);
		memset(old, 0, strlen(old));
	}
}

static void forbid(long number, unsigned action)
{
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, action),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};

	require(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
		!prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){ 4, steps }));
}

static void forbid_network(void)
{
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 3),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_UNIX, 1, 0),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};

	require(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
		!prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){ 6, steps }));
}

static void limit(int resource)
{
	require(!setrlimit(resource, &(struct rlimit){ value, value }));
}

static char *joined_rest(void)
{
	static char line[4096];

	snprintf(line, sizeof(line), "%s %s", rest[0], rest[1]);
	return line;
}

#define STEP(name) if (length == strlen(name) && !strncmp(step, name, length))

static void change_process(const char *step, size_t length)
{
	pthread_t thread;

	STEP("title")
		move_environment();
	STEP("contend")
		contend_with_fork();
	STEP("sleepers")
		start_sleepers();
	STEP("clearenv")
		clearenv();
	STEP("setuid")
		require(!setgid(value) && !setuid(value));
	STEP("chroot")
		require(!chroot(".") && !chdir("/"));
	STEP("newuser")
		require(!unshare(CLONE_NEWUSER));
	STEP("closefrom")
		closefrom(3);
	STEP("close_range")
		require(!syscall(SYS_close_range, 3, ~0U, 0));
	STEP("close_directly")
		require(!DIRECT_CALL(SYS_close_range, 3, ~0U, 0));
	STEP("descriptors")
		limit(RLIMIT_NOFILE);
	STEP("address_space")
		limit(RLIMIT_AS);
	STEP("data")
		limit(RLIMIT_DATA);
	STEP("stack")
		limit(RLIMIT_STACK);
	STEP("file_size")
		limit(RLIMIT_FSIZE);
	STEP("kill_socket")
		forbid(SYS_socket, SECCOMP_RET_KILL_PROCESS);
	STEP("kill_getcpu")
		forbid(SYS_getcpu, SECCOMP_RET_KILL_PROCESS);
	STEP("fail_socket")
		forbid(SYS_socket, SECCOMP_RET_ERRNO | EPERM);
	STEP("fail_network")
		forbid_network();
	STEP("kill_getppid")
		forbid(SYS_getppid, SECCOMP_RET_KILL_PROCESS);
	STEP("kill_readv")
		forbid(SYS_process_vm_readv, SECCOMP_RET_KILL_PROCESS);
	STEP("busy") {
		for (int i = 0; i < 3; i++)
			require(!pthread_create(&thread, NULL, churn, NULL));
		usleep(3000);
	}
	STEP("pthread_exit") {
		require(!pthread_create(&thread, NULL, go_on_later, NULL));
		pthread_exit(NULL);
	}
}

static int exit_at_once(void *unused)
{
	_exit(unused != NULL);
}

static void make_process(const char *step, size_t length)
{
	static char stack[1 << 18] __attribute__((aligned(16)));
	int terminal;

	STEP("fork")
		await_child(fork());
	STEP("_Fork")
		await_child(_Fork());
	STEP("forkpty")
		await_child(forkpty(&terminal, NULL, NULL, NULL));
	STEP("clone")
		await_child(clone(cloned, stack + sizeof(stack), SIGCHLD, NULL));
	STEP("syscall_clone")
		await_child(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0));
	STEP("direct_clone")
		await_child(DIRECT_CALL(SYS_clone, SIGCHLD, 0, 0));
	STEP("no_storage") {
		int flags = CLONE_VM | CLONE_VFORK | CLONE_SETTLS | SIGCHLD;

		await_child(clone(exit_at_once, stack + sizeof(stack), flags, NULL, NULL,
				  stack + 4096));
	}
	/* After forkpty, the terminal may hang up before the daemon has left its session. */
	STEP("daemon")
		require(signal(SIGHUP, SIG_IGN) != SIG_ERR && !daemon(1, 1));
}

static void run_program(const char *step, size_t length)
{
	char *none[] = { NULL };
	pid_t pid;

	STEP("execv")
		require(!execv(*rest, rest));
	STEP("execve")
		require(!execve(*rest, rest, none));
	STEP("execvp")
		require(!execvp(*rest, rest));
	STEP("execle")
		require(!execle(*rest, rest[0], rest[1], NULL, none));
	STEP("execlp")
		require(!execlp(*rest, rest[0], rest[1], NULL));
	STEP("fexecve")
		require(!fexecve(open(*rest, O_RDONLY), rest, none));
	STEP("syscall_exec")
		require(!syscall(SYS_execve, *rest, rest, none));
	STEP("direct_exec")
		require(!DIRECT_CALL(SYS_execve, (long) *rest, (long) rest, (long) none));
	STEP("failed_exec")
		require(execv("./not-a-program", none) && errno == ENOEXEC);
	STEP("system")
		exit(!!system(joined_rest())); /* NOLINT(cert-env33-c) */
	STEP("popen")
		exit(!!pclose(popen(joined_rest(), "w")));
	STEP("spawn") {
		require(!posix_spawnp(&pid, *rest, NULL, NULL, rest, none));
		await_child(pid);
	}
	STEP("newest_spawn") {
		int status;

		require(!(pidfd_spawnp ?: posix_spawnp)(&pid, *rest, NULL, NULL, rest, none) &&
			wait(&status) > 0);
		exit(!!status);
	}
	STEP("leak_in_vfork") {
		pid = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
		if (!pid)
			_exit(!(kept = malloc(value))); /* NOLINT(clang-analyzer-unix.Vfork) */
	}
	STEP("vfork") {
		pid = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
		if (!pid)
			_exit(execve(*rest, rest, none));
		await_child(pid);
	}
}

static _Noreturn void go_on(void)
{
	while (*rest) {
		const char *step = *rest++;
		size_t length = strcspn(step, "=");

		value = step[length] ? strtol(step + length + 1, NULL, 10) : 0;
		change_process(step, length);
		make_process(step, length);
		run_program(step, length);
		STEP("leak")
			kept = malloc(value);
		STEP("free")
			free(kept);
		STEP("many") {
			for (long i = 0; i < value; i++)
				kept = malloc(16);
		}
		STEP("_exit")
			_exit(0);
		STEP("slow_exit") {
			cookie_io_functions_t functions = { .write = write_slowly_once };

			fputc('.', fopencookie(NULL, "w", functions));
			exit((int) value);
		}
		STEP("quick_exit")
			quick_exit(0);
		STEP("exit_group")
			syscall(SYS_exit_group, 0);
		STEP("kill")
			raise(SIGKILL);
	}
	exit(0);
}

int main(int count, char **arguments)
{
	rest = arguments + !!count;
	require(!errno && !dlerror());
	go_on();
}
