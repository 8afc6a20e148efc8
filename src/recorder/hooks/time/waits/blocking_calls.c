/* SPDX-License-Identifier: MIT */
/*
 * Hooks that time the calls that may block, other than those in lock_hooks.c and
 * blocking_openers.c. Each hook forwards eight words, which is enough for the arguments of any of
 * them.
 */
#include <stdio.h>

#include "recorder/hooks/time/time64.h"
#include "recorder/hooks/time/waits/waits.h"

/* clang-format off */
#define ON_ADDRESS(X) X(sem_wait) X(sem_timedwait) X(sem_clockwait) X(pthread_barrier_wait) \
	X(flockfile)

#define ON_DESCRIPTOR(X) \
	X(read) X(readv) X(pread) X(pread64) X(preadv) X(preadv64) X(preadv2) X(preadv64v2) \
	X(write) X(writev) X(pwrite) X(pwrite64) X(pwritev) X(pwritev64) X(pwritev2) \
	X(pwritev64v2) X(recv) X(recvfrom) X(send) X(sendto) X(sendmsg) \
	X(sendmmsg) X(sendfile) X(sendfile64) X(splice) X(connect) \
	X(fsync) X(fdatasync) X(flock) X(eventfd_read) X(epoll_wait) X(epoll_pwait) \
	X(epoll_pwait2) X(mq_receive) X(mq_timedreceive) X(mq_send) X(mq_timedsend) X(msgrcv) \
	X(msgsnd) X(semop) X(semtimedop) X(lockf) X(lockf64) X(ioctl) X(tcdrain) X(syncfs) \
	X(sync_file_range) X(copy_file_range) X(fallocate) X(fallocate64) X(ftruncate) X(ftruncate64)

#define ON_NOTHING(X) \
	X(sleep) X(usleep) X(nanosleep) X(clock_nanosleep) X(thrd_sleep) X(pause) X(poll) \
	X(ppoll) X(select) X(pselect) X(sigwait) X(sigwaitinfo) X(sigtimedwait) X(sigsuspend) \
	X(wait) X(waitpid) X(wait3) X(wait4) X(waitid) X(msync) X(sync) X(aio_suspend) \
	X(aio_suspend64) X(system) X(posix_spawn) X(posix_spawnp) X(rename) X(unlink) \
	X(getaddrinfo) X(getnameinfo) \
	X(gethostbyname) X(gethostbyname2) X(gethostbyaddr) X(gethostbyname_r) X(gethostbyname2_r) \
	X(gethostbyaddr_r) X(res_query) X(res_search) X(res_nquery) X(res_nsearch) X(getpwnam) \
	X(getpwuid) X(getpwnam_r) X(getpwuid_r) X(getgrnam) X(getgrgid) X(getgrnam_r) X(getgrgid_r) \
	X(getgrouplist)

/*
 * stdio calls these to fill and flush a buffer, so calls that the buffer serves cost nothing more.
 */
#define OF_STREAMS(X) \
	X(_IO_file_read, read, ((FILE *) a)->_fileno) \
	X(_IO_file_write, write, ((FILE *) a)->_fileno)

#define JUMPS(X) X(longjmp) X(_longjmp) X(siglongjmp) X(__longjmp_chk)

/* The symbols that a program calls instead when it is built with _FORTIFY_SOURCE or 64-bit time. */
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
		X(__aio_suspend_time64, aio_suspend, 0) \
		X(__ioctl_time64, ioctl, (int) a) X(__wait3_time64, wait3, 0) X(__wait4_time64, wait4, 0))
/* clang-format on */

#define WORDS long a, long b, long c, long d, long e, long f, long g, long h

#define DEFINE(function, name, object) \
	static long (*real_##function)(WORDS); \
	static long hook_##function(WORDS) \
	{ \
		return WAITING(name, object, CALLER(), real_##function(a, b, c, d, e, f, g, h)); \
	}

#define DEFINE_JUMP(function) \
	static void (*real_##function)(void *place, int value); \
	static void hook_##function(void *place, int value) \
	{ \
		waits_notice_jump(); \
		real_##function(place, value); \
	}

#define DEFINE_ON_ADDRESS(function) DEFINE(function, #function, a)
#define DEFINE_ON_DESCRIPTOR(function) DEFINE(function, #function, (int) a)
#define DEFINE_ON_NOTHING(function) DEFINE(function, #function, 0)
#define DEFINE_STAND_IN(symbol, function, object) DEFINE(symbol, #function, object)

ON_ADDRESS(DEFINE_ON_ADDRESS)
ON_DESCRIPTOR(DEFINE_ON_DESCRIPTOR)
ON_NOTHING(DEFINE_ON_NOTHING)
STAND_INS(DEFINE_STAND_IN)
/* NOLINTNEXTLINE(performance-no-int-to-ptr): the word is the program's stream. */
OF_STREAMS(DEFINE_STAND_IN)
JUMPS(DEFINE_JUMP)

#define LIST(function) HOOK(function),
#define LIST_STAND_IN(symbol, function, object) HOOK(symbol),

void blocking_calls_hook(struct dynamic_module *libc)
{
	static const struct hook hooks[] = {
		ON_ADDRESS(LIST) ON_DESCRIPTOR(LIST) ON_NOTHING(LIST) STAND_INS(LIST_STAND_IN)
			JUMPS(LIST) OF_STREAMS(LIST_STAND_IN){ 0 },
	};

	rebind_definitions(libc, hooks);
	rebind_stored_pointers(libc, "_IO_file_read");
	rebind_stored_pointers(libc, "_IO_file_write");
}
