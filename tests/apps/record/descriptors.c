/*
 * Opens and closes descriptors as its arguments say, or with none as the lines of its input do. At
 * the end it prints what the kernel says is open.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <mntent.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

#define STEP(name) static __attribute__((noinline)) void name(void)

enum {
	MOST_LISTED = 500 /* lttng-ust's lie above */
};

/* Leaves 20 open. */
STEP(leak_each_kind) {
	int pair[2], null = open("/dev/null", O_RDONLY);
	sigset_t none;

	sigemptyset(&none);
	if (!fopen("/dev/zero", "r") || !opendir("/") || !tmpfile() || pipe(pair) ||
	    !setmntent("/proc/mounts", "r") || socketpair(AF_UNIX, SOCK_STREAM, 0, pair) ||
	    dup(null) < 0 || dup2(null, 100) < 0 || fcntl(null, F_DUPFD_CLOEXEC, 200) < 0)
		abort();
	signalfd(signalfd(-1, &none, 0), &none, 0);
	socket(AF_UNIX, SOCK_DGRAM, 0);
	epoll_create1(0);
	eventfd(0, 0);
	timerfd_create(CLOCK_MONOTONIC, 0);
	inotify_init();
	memfd_create("kept", 0);
	syscall(SYS_openat, AT_FDCWD, "/", O_PATH);
}

STEP(close_each_way) {
	int first = open("/dev/null", O_RDONLY), second = dup(first), pair[2];
	size_t length;
	char *text;

	dup2(first, second);
	close(first);
	syscall(SYS_close, second);
	fclose(freopen("/dev/null", "r", fopen("/dev/zero", "r")));
	fclose(fdopen(open("/dev/null", O_RDONLY), "r"));
	fclose(fmemopen(pair, sizeof(pair), "r"));
	fclose(open_memstream(&text, &length));
	free(text);
	closedir(fdopendir(open("/", O_RDONLY)));
	endmntent(setmntent("/proc/mounts", "r"));
	pclose(popen("true", "r"));
	dup2(0, 300);
	if (syscall(436, 300, 400, 0)) /* close_range */
		close(300);
	errno = 0;
	close(open("/absent", O_RDONLY));
	if (errno != EBADF)
		abort();
}

/* Leaves the one that it receives. */
STEP(receive) {
	union {
		struct cmsghdr head;
		char bytes[CMSG_SPACE(sizeof(int))];
	} control = { .head = { CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS } };
	struct iovec byte = { &(char){ 0 }, 1 };
	struct msghdr message = { NULL, 0, &byte, 1, &control, sizeof(control), 0 };
	int pair[2];

	memcpy(CMSG_DATA(&control.head), &(int){ STDIN_FILENO }, sizeof(int));
	if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair) || sendmsg(pair[0], &message, 0) < 0 ||
	    recvmsg(pair[1], &message, 0) < 0)
		abort();
	close(pair[0]);
	close(pair[1]);
}

STEP(close_badly) {
	FILE *stream = fopen("/dev/null", "r");

	close(fileno(stream));
	fclose(stream);
	close(444);
}

STEP(close_pipe_twice) {
	FILE *stream = popen("true", "r");

	close(fileno(stream));
	pclose(stream);
}

/* These are names for libc's own use, and have no hooks. */
STEP(go_unseen) {
	extern FILE *_IO_fopen(const char *, const char *);
	extern int _IO_fclose(FILE *);

	_IO_fopen("/dev/full", "r");
	_IO_fclose(fopen("/dev/null", "r"));
}

static void *churn(void *argument)
{
	for (int i = 0; i < 2000; i++)
		close(open("/dev/null", O_RDONLY));
	return argument;
}

STEP(race) {
	pthread_t threads[4];

	for (int i = 0; i < 4; i++)
		pthread_create(&threads[i], NULL, churn, NULL);
	for (int i = 0; i < 4; i++)
		pthread_join(threads[i], NULL);
}

/* Leaves one, which both children close for themselves. */
STEP(make_children) {
	const int kept = open("/dev/null", O_RDONLY);

	if (!fork()) {
		close(kept);
		_exit(0);
	}
	/* NOLINTBEGIN(clang-analyzer-*fork): programs do more than POSIX allows here */
	if (!vfork()) {
		close(kept);
		execl("/bin/true", "true", NULL);
		_exit(1);
	}
	/* NOLINTEND(clang-analyzer-*fork) */
	while (wait(NULL) > 0)
		continue;
}

STEP(exhaust) {
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 50, 50 });
	while (open("/dev/null", O_RDONLY) >= 0)
		continue;
}

static void run(const char *name)
{
	/* clang-format off */
#define ROW(name) { #name, name }
	static const struct {
		const char *name;
		void (*run)(void);
	} steps[] = { ROW(leak_each_kind), ROW(close_each_way), ROW(receive), ROW(close_badly),
		      ROW(go_unseen), ROW(race), ROW(make_children), ROW(exhaust),
		      ROW(close_pipe_twice) };
	/* clang-format on */

	for (size_t i = 0; i < sizeof(steps) / sizeof(*steps); i++) {
		if (!strcmp(steps[i].name, name))
			steps[i].run();
	}
}

int main(int count, char **names)
{
	char text[4096], link[64];

	for (int i = 1; i < count; i++)
		run(names[i]);
	if (count == 1)
		printf("ready %d\n", getpid());
	while (count == 1 && !fflush(stdout) && scanf("%99s", text) == 1) {
		run(text);
		puts("done");
	}
	for (int number = 0; number < MOST_LISTED; number++) {
		ssize_t length;

		snprintf(link, sizeof(link), "/proc/self/fd/%d", number);
		if ((length = readlink(link, text, sizeof(text))) > 0)
			printf("%d %.*s\n", number, (int) length, text);
	}
	return 0;
}
