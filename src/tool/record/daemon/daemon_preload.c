/* SPDX-License-Identifier: MIT */
/* Preloaded into a private daemon and the packer, for things that LTTng has no option for. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

#include "common/base/compiler.h"
#include "tool/base/system/process_stat.h"
#include "tool/record/daemon/supervisor.h"

#define WAIT_FILE "lttng-ust-wait-"

enum {
	STALE_SECONDS = 3,
	USUAL_DESCRIPTORS = 511,
	NAP_NANOSECONDS = 2 * 1000 * 1000,
	/* The timer after which the session daemon looks whether a trace has been closed. */
	CLOSING_CHECK_NANOSECONDS = 500 * 1000 * 1000,
};

/*
 * The default version of the function that ours hides. Before glibc 2.36, RTLD_NEXT gives a
 * function's oldest version, whose arguments may differ, whereas a library's handle gives the
 * default. The name is asked of the loader, since the headers rename functions for 64-bit time.
 */
static void *hidden_by(void *ours)
{
	Dl_info own, next;

	dladdr(ours, &own);
	dladdr(dlsym(RTLD_NEXT, own.dli_sname), &next);
	return dlsym(dlopen(next.dli_fname, RTLD_LAZY | RTLD_NOLOAD), own.dli_sname);
}

static bool is_at_home(const char *path)
{
	const char *home = getenv("LTTNG_HOME");

	return home && !strncmp(path, home, strlen(home));
}

/* Once there are threads, each growth of the file descriptor table takes some 10 ms. */
__attribute__((constructor)) static void enlarge_table_of_descriptors(void)
{
	close(fcntl(STDERR_FILENO, F_DUPFD, USUAL_DESCRIPTORS));
}

/*
 * A daemon tries the root daemon's sockets before its own, wherever it has the right. It would
 * refuse to start beside that one, or listen to its notifications and hang once that has ended.
 */
EXPORT int connect(int socket, __CONST_SOCKADDR_ARG address, socklen_t size)
{
	__typeof__(connect) *next = hidden_by(connect);
	const struct sockaddr_un *local = address.__sockaddr_un__;

	if (local->sun_family == AF_UNIX && strstr(local->sun_path, "/lttng/") &&
	    !is_at_home(local->sun_path)) {
		errno = ENOENT;
		return -1;
	}
	return next(socket, address, size);
}

/* Hangs up on a process that is not ours. To the daemon, it looks like a program that died. */
EXPORT int accept(int socket, __SOCKADDR_ARG address, socklen_t *size)
{
	const int client = accept4(socket, address, size, 0);
	const char *ancestor = getenv(ANCESTOR_VARIABLE);
	struct ucred peer;

	if (client < 0 ||
	    getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof(peer) }))
		return client;
	/* A peer on the TCP port for agents, or in an outer pid namespace, has no pid. */
	if (!peer.pid ||
	    (ancestor && process_is_stranger_to(peer.pid, (pid_t) strtol(ancestor, NULL, 10)))) {
		shutdown(client, SHUT_RDWR);
		while (recv(client, &peer, sizeof(peer), MSG_DONTWAIT) > 0)
			continue;
	}
	return client;
}

/*
 * Programs wait for a daemon on a file in /dev/shm that has a fixed name for each user, and is
 * never removed. Our programs start after the daemon and need no such file, and one that someone
 * else has left would keep the daemon from starting. So it is replaced by a memfd. The file for
 * root's daemon, whose name has no user ID, is refused, which keeps the packer out of root's
 * sessions.
 */
EXPORT int shm_open(const char *name, int flags, mode_t mode)
{
	__typeof__(shm_open) *next = hidden_by(shm_open);
	const char *wait = strstr(name, WAIT_FILE);
	int file;

	if (!wait)
		return next(name, flags, mode);
	if (!strchr(wait + strlen(WAIT_FILE), '-')) {
		errno = EACCES;
		return -1;
	}
	file = memfd_create(WAIT_FILE, MFD_CLOEXEC);
	return file < 0 || ftruncate(file, getpagesize()) ? -1 : file;
}

static bool is_stale(int directory, const char *path)
{
	struct stat status;

	return !fstatat(directory, path, &status, 0) &&
	       time(NULL) - status.st_mtime > STALE_SECONDS;
}

/*
 * When a process ends, the daemons remove every empty directory among the buffers. That may include
 * one just made for another process, which then runs untraced. So only old directories are removed.
 */
EXPORT int unlinkat(int directory, const char *path, int flags)
{
	if (flags & AT_REMOVEDIR && is_at_home(path) &&
	    !(strstr(path, "/pid/") && is_stale(directory, path)))
		return 0;
	return (int) syscall(SYS_unlinkat, directory, path, flags);
}

/*
 * The daemons poll for their own threads 100, 200 and 500 ms at a time, which would add a second to
 * every recording. Each of those waits checks its condition again, so a shorter one is safe.
 */
EXPORT int usleep(useconds_t microseconds)
{
	long nanoseconds =
		microseconds < NAP_NANOSECONDS / 1000 ? microseconds * 1000L : NAP_NANOSECONDS;

	return nanosleep(&(struct timespec){ .tv_nsec = nanoseconds }, NULL);
}

EXPORT int timer_settime(timer_t timer, int flags, const struct itimerspec *setting,
			 struct itimerspec *old)
{
	static const struct itimerspec nap = { .it_value.tv_nsec = NAP_NANOSECONDS };
	__typeof__(timer_settime) *next = hidden_by(timer_settime);

	if (!flags && !setting->it_interval.tv_sec && !setting->it_interval.tv_nsec &&
	    !setting->it_value.tv_sec && setting->it_value.tv_nsec == CLOSING_CHECK_NANOSECONDS)
		setting = &nap;
	return next(timer, flags, setting, old);
}
