/* SPDX-License-Identifier: MIT */
/*
 * Hooks on the remaining calls that open and close file descriptors (see also close.c and
 * blocking_openers.c). Each hook forwards its arguments as plain words, whatever their types.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>

#include "common/base/compiler.h"
#include "recorder/hooks/descriptors/descriptors.h"
#include "recorder/hooks/time/time64.h"

static void note_pair(long result, long pair, void *caller)
{
	if (!(int) result) {
		descriptors_note_open(((const int *) pair)[0], caller);
		descriptors_note_open(((const int *) pair)[1], caller);
	}
}

static void note_terminal(long result, long master, long slave, void *caller)
{
	if (!(int) result)
		note_pair(0, (long) (const int[]){ *(const int *) master, *(const int *) slave },
			  caller);
}

#define OPENED_IF(condition) descriptors_note_open((condition) ? (int) result : -1, caller)
#define OPENED OPENED_IF(true)
#define OPENED_STREAM descriptors_note_open(descriptor_of_stream((FILE *) result), caller)

/* clang-format off */
#define OPENERS(X) \
	X(open_by_handle_at, OPENED) X(dup, OPENED) \
	X(mkstemp, OPENED) X(mkstemp64, OPENED) X(mkstemps, OPENED) X(mkstemps64, OPENED) \
	X(mkostemp, OPENED) X(mkostemp64, OPENED) X(mkostemps, OPENED) X(mkostemps64, OPENED) \
	X(socket, OPENED) X(epoll_create, OPENED) X(epoll_create1, OPENED) X(eventfd, OPENED) \
	X(timerfd_create, OPENED) X(inotify_init, OPENED) X(inotify_init1, OPENED) \
	X(fanotify_init, OPENED) X(memfd_create, OPENED) X(shm_open, OPENED) X(mq_open, OPENED) \
	X(__mq_open_2, OPENED) X(posix_openpt, OPENED) X(getpt, OPENED) X(pidfd_open, OPENED) \
	X(pidfd_getfd, OPENED) X(fsopen, OPENED) X(fsmount, OPENED) X(fspick, OPENED) \
	X(open_tree, OPENED) X(signalfd, OPENED_IF((int) a < 0)) \
	X(dup2, OPENED_IF((int) a != (int) b)) X(dup3, OPENED) \
	X(pipe, note_pair(result, a, caller)) X(pipe2, note_pair(result, a, caller)) \
	X(socketpair, note_pair(result, d, caller)) X(openpty, note_terminal(result, a, b, caller)) \
	X(setmntent, OPENED_STREAM) \
	X(tmpfile, OPENED_STREAM) X(tmpfile64, OPENED_STREAM) \
	X(opendir, descriptors_note_open(result ? dirfd((DIR *) result) : -1, caller))

#define OF_STREAM descriptor_of_stream((FILE *) a)

#define CLOSERS(X) \
	X(fclose, OF_STREAM) X(endmntent, OF_STREAM) X(mq_close, (int) a) \
	X(closedir, a ? dirfd((DIR *) a) : -1)
/* clang-format on */

#define WORDS long a, long b, long c, long d, long e, long f

#define DEFINE_OPENER(function, note) \
	static long (*real_##function)(WORDS); \
	static long hook_##function(WORDS) \
	{ \
		void *caller = CALLER(); \
		long result = real_##function(a, b, c, d, e, f); \
\
		note; \
		return result; \
	}

#define DEFINE_CLOSER(function, descriptor_) \
	static int (*real_##function)(long); \
	static int hook_##function(long a) \
	{ \
		const int descriptor = descriptors_are_on() ? (descriptor_) : -1; \
		const bool was_known = descriptors_note_close(descriptor, CALLER()); \
		const int result = real_##function(a); \
\
		if (!was_known) \
			descriptors_note_result(descriptor, result, CALLER()); \
		return result; \
	}

#define DEFINE_REOPENER(function) \
	static FILE *(*real_##function)(const char *, const char *, FILE *); \
	static FILE *hook_##function(const char *path, const char *mode, FILE *stream) \
	{ \
		descriptors_note_close(descriptor_of_stream(stream), CALLER()); \
		stream = real_##function(path, mode, stream); \
		descriptors_note_open(descriptor_of_stream(stream), CALLER()); \
		return stream; \
	}

/* NOLINTBEGIN(performance-no-int-to-ptr): the words are the program's pointers. */
OPENERS(DEFINE_OPENER)
CLOSERS(DEFINE_CLOSER)
/* NOLINTEND(performance-no-int-to-ptr) */
DEFINE_REOPENER(freopen)
DEFINE_REOPENER(freopen64)

#define LIST(function, what) HOOK(function),

const struct hook descriptor_hooks[] = {
	OPENERS(LIST) CLOSERS(LIST) HOOK(freopen),
	HOOK(freopen64),
	{ 0 },
};

/* These system calls have the same number on all architectures, and old headers lack them. */
enum {
	IO_URING_SETUP = 425,
	PIDFD_OPEN = 434,
	OPENAT2 = 437,
	PIDFD_GETFD = 438,
};

void descriptors_note_system_call(long number, const long *arguments, long result, void *caller)
{
	switch (number) {
#ifdef SYS_open
	case SYS_open:
#endif
	case SYS_openat:
	case OPENAT2:
	case SYS_dup:
	case SYS_dup3:
	case SYS_socket:
	case SYS_accept4:
	case SYS_eventfd2:
	case SYS_epoll_create1:
	case SYS_inotify_init1:
	case SYS_timerfd_create:
	case SYS_memfd_create:
	case SYS_perf_event_open:
	case SYS_userfaultfd:
	case IO_URING_SETUP:
	case PIDFD_OPEN:
	case PIDFD_GETFD:
		OPENED;
		break;
	case SYS_pipe2:
		note_pair(result, arguments[0], caller);
		break;
	default:
		break;
	}
}
