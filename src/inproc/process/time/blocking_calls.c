/* The other calls that may block. None takes more than seven words, which pass through. */
#include "inproc/process/time/waits.h"
#include "inproc/process/time64.h"

/* clang-format off */
#define ON_ADDRESS(X) X(sem_wait) X(sem_timedwait) X(sem_clockwait) X(pthread_barrier_wait)

#define ON_DESCRIPTOR(X) \
	X(read) X(readv) X(pread) X(pread64) X(preadv) X(preadv64) X(preadv2) X(preadv64v2) \
	X(write) X(writev) X(pwrite) X(pwrite64) X(pwritev) X(pwritev64) X(pwritev2) \
	X(pwritev64v2) X(recv) X(recvfrom) X(send) X(sendto) X(sendmsg) \
	X(sendmmsg) X(sendfile) X(sendfile64) X(splice) X(connect) \
	X(fsync) X(fdatasync) X(flock) X(eventfd_read) X(epoll_wait) X(epoll_pwait) \
	X(epoll_pwait2) X(mq_receive) X(mq_timedreceive) X(mq_send) X(mq_timedsend) X(msgrcv) \
	X(msgsnd) X(semop) X(semtimedop)

#define ON_NOTHING(X) \
	X(sleep) X(usleep) X(nanosleep) X(clock_nanosleep) X(thrd_sleep) X(pause) X(poll) \
	X(ppoll) X(select) X(pselect) X(sigwait) X(sigwaitinfo) X(sigtimedwait) X(sigsuspend) \
	X(wait) X(waitpid) X(wait3) X(wait4) X(waitid) X(msync) X(getaddrinfo)

/* What _FORTIFY_SOURCE and 64-bit time call in their place. */
#define STAND_INS(X) \
	X(__read_chk, read, (int) a) X(__pread_chk, pread, (int) a) \
	X(__pread64_chk, pread64, (int) a) X(__recv_chk, recv, (int) a) \
	X(__recvfrom_chk, recvfrom, (int) a) X(__poll_chk, poll, 0) X(__ppoll_chk, ppoll, 0) \
	IF_TIME64( \
		X(__sem_timedwait64, sem_timedwait, a) X(__sem_clockwait64, sem_clockwait, a) \
		X(__sendmsg64, sendmsg, (int) a) X(__sendmmsg64, sendmmsg, (int) a) \
		X(__epoll_pwait2_time64, epoll_pwait2, (int) a) \
		X(__mq_timedreceive_time64, mq_timedreceive, (int) a) \
		X(__mq_timedsend_time64, mq_timedsend, (int) a) \
		X(__semtimedop64, semtimedop, (int) a) X(__nanosleep64, nanosleep, 0) \
		X(__clock_nanosleep_time64, clock_nanosleep, 0) X(__thrd_sleep64, thrd_sleep, 0) \
		X(__ppoll64, ppoll, 0) X(__ppoll64_chk, ppoll, 0) X(__select64, select, 0) \
		X(__pselect64, pselect, 0) X(__sigtimedwait64, sigtimedwait, 0) \
		X(__wait3_time64, wait3, 0) X(__wait4_time64, wait4, 0))
/* clang-format on */

#define DEFINE(function, name, object) \
	static long (*real_##function)(long, long, long, long, long, long, long); \
	static long hook_##function(long a, long b, long c, long d, long e, long f, long g) \
	{ \
		void *caller = CALLER(); \
		struct wait wait = wait_begin(caller); \
		long result = real_##function(a, b, c, d, e, f, g); \
\
		wait_end(wait, name, object, caller); \
		return result; \
	}

#define DEFINE_ON_ADDRESS(function) DEFINE(function, #function, a)
#define DEFINE_ON_DESCRIPTOR(function) DEFINE(function, #function, (int) a)
#define DEFINE_ON_NOTHING(function) DEFINE(function, #function, 0)
#define DEFINE_STAND_IN(symbol, function, object) DEFINE(symbol, #function, object)

ON_ADDRESS(DEFINE_ON_ADDRESS)
ON_DESCRIPTOR(DEFINE_ON_DESCRIPTOR)
ON_NOTHING(DEFINE_ON_NOTHING)
STAND_INS(DEFINE_STAND_IN)

#define LIST(function) HOOK(function),
#define LIST_STAND_IN(symbol, function, object) HOOK(symbol),

void blocking_calls_hook(struct dynamic_module *libc)
{
	static const struct hook hooks[] = {
		ON_ADDRESS(LIST) ON_DESCRIPTOR(LIST) ON_NOTHING(LIST) STAND_INS(LIST_STAND_IN){ 0 },
	};

	rebind_definitions(libc, hooks);
}
