/*
 * Blocks once in each function that takes a time, from a function named in_NAME. Then it checks
 * that the last argument arrives in the calls that have the most.
 */
#include <fcntl.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <threads.h>
#include <unistd.h>

#include "report/common.h"

enum {
	MICROSECONDS = 30 * 1000
};

static const struct timespec moment = { 0, MICROSECONDS * 1000 };
static pthread_mutex_t own_mutex = PTHREAD_MUTEX_INITIALIZER, held = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static mtx_t own_mtx, held_mtx;
static cnd_t cnd;
static sem_t semaphore;
static pthread_t holder;
static int sockets[2], word;
static sigset_t no_signals;

static const struct timespec *soon(void)
{
	static struct timespec deadline;

	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_nsec += moment.tv_nsec;
	deadline.tv_sec += deadline.tv_nsec / 1000000000;
	deadline.tv_nsec %= 1000000000;
	return &deadline;
}

static pid_t slow_child(void)
{
	pid_t child = fork();

	if (!child)
		_exit(syscall(SYS_ppoll, NULL, 0L, (long[]){ 0, 10 * moment.tv_nsec }, NULL, 0L));
	return child;
}

static long futex_call(void)
{
#ifdef SYS_futex_time64
	if (sizeof(time_t) > sizeof(long))
		return SYS_futex_time64;
#endif
	return SYS_futex;
}

static struct mmsghdr message = {
	.msg_hdr = { .msg_iov = &(struct iovec){ &word, 1 }, .msg_iovlen = 1 },
};

/* clang-format off */
#define CALLS(X) \
	X(nanosleep, (&moment, NULL)) \
	X(clock_nanosleep, (CLOCK_MONOTONIC, 0, &moment, NULL)) \
	X(thrd_sleep, (&moment, NULL)) \
	X(ppoll, (NULL, 0, &moment, NULL)) \
	X(select, (0, NULL, NULL, NULL, &(struct timeval){ 0, MICROSECONDS })) \
	X(pselect, (0, NULL, NULL, NULL, &moment, NULL)) \
	X(sigtimedwait, (&no_signals, NULL, &moment)) \
	X(recvmsg, (sockets[0], &message.msg_hdr, 0)) \
	X(recvmmsg, (sockets[0], &message, 1, 0, NULL)) \
	X(sem_timedwait, (&semaphore, soon())) \
	X(sem_clockwait, (&semaphore, CLOCK_REALTIME, soon())) \
	X(pthread_mutex_timedlock, (&held, soon())) \
	X(pthread_mutex_clocklock, (&held, CLOCK_REALTIME, soon())) \
	X(pthread_rwlock_timedrdlock, (&rwlock, soon())) \
	X(pthread_rwlock_timedwrlock, (&rwlock, soon())) \
	X(pthread_rwlock_clockrdlock, (&rwlock, CLOCK_REALTIME, soon())) \
	X(pthread_rwlock_clockwrlock, (&rwlock, CLOCK_REALTIME, soon())) \
	X(pthread_cond_timedwait, (&condition, &own_mutex, soon())) \
	X(pthread_cond_clockwait, (&condition, &own_mutex, CLOCK_REALTIME, soon())) \
	X(mtx_timedlock, (&held_mtx, soon())) \
	X(cnd_timedwait, (&cnd, &own_mtx, soon())) \
	X(pthread_timedjoin_np, (holder, NULL, soon())) \
	X(pthread_clockjoin_np, (holder, NULL, CLOCK_REALTIME, soon())) \
	X(wait4, (slow_child(), NULL, 0, NULL)) \
	X(syscall, (futex_call(), &word, FUTEX_WAIT, 0, &moment))
/* clang-format on */

#define DEFINE(function, arguments) \
	APART static void in_##function(void) \
	{ \
		used((void *) (long) function arguments); \
		puts(#function); \
	}
#define CALL(function, arguments) in_##function();

CALLS(DEFINE)

static void *hold_locks(void *unused)
{
	pthread_mutex_lock(&held);
	pthread_rwlock_wrlock(&rwlock);
	mtx_lock(&held_mtx);
	sem_post(&semaphore);
	pause();
	return unused;
}

/* What _FORTIFY_SOURCE calls. */
ssize_t __recvfrom_chk(int, void *, size_t, size_t, int, __SOCKADDR_ARG, socklen_t *);
ssize_t __pread64_chk(int, void *, size_t, off64_t, size_t);

static void pass_many_arguments(void)
{
	const int zeroes = open("/dev/zero", O_RDONLY), no_such_flag = 1 << 30;
	struct sockaddr_storage sender;
	socklen_t length = sizeof(sender);

	CHECK(send(sockets[1], "", 1, 0) == 1);
	CHECK(__recvfrom_chk(sockets[0], &word, 1, 1, 0, (struct sockaddr *) &sender, &length) ==
	      1);
	CHECK(length < sizeof(sender));
	CHECK(__pread64_chk(zeroes, &word, 1, 0, 1) == 1);
	CHECK(preadv64v2(zeroes, message.msg_hdr.msg_iov, 1, 0, 0) == 1);
	CHECK(preadv64v2(zeroes, message.msg_hdr.msg_iov, 1, 0, no_such_flag) < 0);
}

int main(void)
{
	const struct timeval patience = { 0, MICROSECONDS };

	CHECK(!socketpair(AF_UNIX, SOCK_DGRAM, 0, sockets) && !sem_init(&semaphore, 0, 0));
	CHECK(!setsockopt(sockets[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience)));
	CHECK(!mtx_init(&own_mtx, mtx_timed) && !mtx_init(&held_mtx, mtx_timed) && !cnd_init(&cnd));
	CHECK(!pthread_mutex_lock(&own_mutex) && !mtx_lock(&own_mtx));
	CHECK(!pthread_create(&holder, NULL, hold_locks, NULL) && !sem_wait(&semaphore));
	setvbuf(stdout, NULL, _IONBF, 0);
	CALLS(CALL)
	pass_many_arguments();
	return 0;
}
