/* The other calls that may block. Each has at most six arguments of a word, which pass through. */
#include "inproc/process/time/waits.h"

/* clang-format off */
#define ON_ADDRESS(X) X(sem_wait) X(sem_timedwait) X(sem_clockwait) X(pthread_barrier_wait)

#define ON_DESCRIPTOR(X) \
	X(read) X(readv) X(pread) X(pread64) X(preadv) X(preadv64) X(preadv2) X(preadv64v2) \
	X(write) X(writev) X(pwrite) X(pwrite64) X(pwritev) X(pwritev64) X(pwritev2) \
	X(pwritev64v2) X(recv) X(recvfrom) X(recvmsg) X(recvmmsg) X(send) X(sendto) X(sendmsg) \
	X(sendmmsg) X(sendfile) X(sendfile64) X(splice) X(accept) X(accept4) X(connect) \
	X(fsync) X(fdatasync) X(flock) X(eventfd_read) X(epoll_wait) X(epoll_pwait) \
	X(epoll_pwait2) X(mq_receive) X(mq_timedreceive) X(mq_send) X(mq_timedsend) X(msgrcv) \
	X(msgsnd) X(semop) X(semtimedop)

#define ON_NOTHING(X) \
	X(sleep) X(usleep) X(nanosleep) X(clock_nanosleep) X(thrd_sleep) X(pause) X(poll) \
	X(ppoll) X(select) X(pselect) X(sigwait) X(sigwaitinfo) X(sigtimedwait) X(sigsuspend) \
	X(wait) X(waitpid) X(wait3) X(wait4) X(waitid) X(msync) X(getaddrinfo)

/* What _FORTIFY_SOURCE calls in their place. */
#define CHECKED(X) \
	X(read, (int) a) X(pread, (int) a) X(pread64, (int) a) X(recv, (int) a) X(recvfrom, (int) a) \
	X(poll, 0) X(ppoll, 0)
/* clang-format on */

#define DEFINE(function, name, object) \
	static long (*real_##function)(long, long, long, long, long, long); \
	static long hook_##function(long a, long b, long c, long d, long e, long f) \
	{ \
		void *caller = CALLER(); \
		struct wait wait = wait_begin(caller); \
		long result = real_##function(a, b, c, d, e, f); \
\
		wait_end(wait, name, object, caller); \
		return result; \
	}

#define DEFINE_ON_ADDRESS(function) DEFINE(function, #function, a)
#define DEFINE_ON_DESCRIPTOR(function) DEFINE(function, #function, (int) a)
#define DEFINE_ON_NOTHING(function) DEFINE(function, #function, 0)
#define DEFINE_CHECKED(function, object) DEFINE(__##function##_chk, #function, object)

ON_ADDRESS(DEFINE_ON_ADDRESS)
ON_DESCRIPTOR(DEFINE_ON_DESCRIPTOR)
ON_NOTHING(DEFINE_ON_NOTHING)
CHECKED(DEFINE_CHECKED)

#define LIST(function) HOOK(function),
#define LIST_CHECKED(function, object) HOOK(__##function##_chk),

void blocking_calls_hook(struct dynamic_module *libc)
{
	static const struct hook hooks[] = {
		ON_ADDRESS(LIST) ON_DESCRIPTOR(LIST) ON_NOTHING(LIST) CHECKED(LIST_CHECKED){ 0 },
	};

	rebind_definitions(libc, hooks);
}
