/* SPDX-License-Identifier: MIT */
/*
 * Hooks on the calls that may block and also open or close a file descriptor, such as accept. One
 * hook serves both --fds and --waits, because a second, inner hook would not see the real caller.
 */
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>

#include "recorder/hooks/descriptors/descriptors.h"
#include "recorder/hooks/time/time64.h"
#include "recorder/hooks/time/waits/waits.h"

static void note_rights(struct msghdr *message, void *caller)
{
	for (struct cmsghdr *part = CMSG_FIRSTHDR(message); part;
	     part = CMSG_NXTHDR(message, part)) {
		if (part->cmsg_level != SOL_SOCKET || part->cmsg_type != SCM_RIGHTS)
			continue;
		for (size_t at = CMSG_LEN(0); at + sizeof(int) <= part->cmsg_len;
		     at += sizeof(int)) {
			int descriptor;

			memcpy(&descriptor, (const char *) part + at, sizeof(descriptor));
			descriptors_note_open(descriptor, caller);
		}
	}
}

static void after_open(long result, void *unused, void *caller)
{
	(void) unused;
	descriptors_note_open((int) result, caller);
}

static void after_fopen(long result, void *unused, void *caller)
{
	after_open(descriptor_of_stream((FILE *) result), unused, caller);
}

static void after_fcntl(long result, void *command, void *caller)
{
	const int number = (int) (long) command;

	after_open(number == F_DUPFD || number == F_DUPFD_CLOEXEC ? result : -1, NULL, caller);
}

/* On 32-bit systems F_SETLKW has two values, and the headers define only one or the other. */
static bool awaits_lock(void *command)
{
	enum {
		SET_LOCK = 7,
		SET_LOCK_64 = 14
	};

	return (int) (long) command == F_SETLKW || (int) (long) command == F_OFD_SETLKW ||
	       (sizeof(long) == 4 && ((long) command == SET_LOCK || (long) command == SET_LOCK_64));
}

static void after_recvmsg(long result, void *message, void *caller)
{
	if (result >= 0)
		note_rights(message, caller);
}

static void after_recvmmsg(long result, void *messages, void *caller)
{
	for (int i = 0; i < (int) result; i++)
		note_rights(&((struct mmsghdr *) messages)[i].msg_hdr, caller);
}

#define RECEIVER(X, symbol, function, note) X(symbol, function, true, (int) a, note)
#define OPENER(X, symbol, function) X(symbol, function, true, 0, after_open)
#define CONTROL(X, symbol) X(symbol, fcntl, awaits_lock(b), (int) a, after_fcntl)

/* clang-format off */
#define CALLS(X) \
	RECEIVER(X, accept, accept, after_open) RECEIVER(X, accept4, accept4, after_open) \
	RECEIVER(X, recvmsg, recvmsg, after_recvmsg) RECEIVER(X, recvmmsg, recvmmsg, after_recvmmsg) \
	OPENER(X, open, open) OPENER(X, open64, open) OPENER(X, __open_2, open) \
	OPENER(X, __open64_2, open) OPENER(X, openat, openat) OPENER(X, openat64, openat) \
	OPENER(X, __openat_2, openat) OPENER(X, __openat64_2, openat) OPENER(X, openat2, openat2) \
	OPENER(X, creat, creat) OPENER(X, creat64, creat) CONTROL(X, fcntl) CONTROL(X, fcntl64) \
	X(fopen, fopen, true, 0, after_fopen) X(fopen64, fopen, true, 0, after_fopen) \
	IF_TIME64(RECEIVER(X, __recvmsg64, recvmsg, after_recvmsg) \
		  RECEIVER(X, __recvmmsg64, recvmmsg, after_recvmmsg) CONTROL(X, __fcntl_time64))
/* clang-format on */

#define DEFINE(symbol, function, may_block, object, note) \
	static long (*real_##symbol)(long, void *, long, long, long); \
	static long hook_##symbol(long a, void *b, long c, long d, long e) \
	{ \
		void *caller = CALLER(); \
		const struct wait wait = \
			(may_block) ? wait_begin(#function, object, caller) : (struct wait){ 0 }; \
		const long result = real_##symbol(a, b, c, d, e); \
\
		wait_end(&wait); \
		if (descriptors_are_on()) \
			note(result, b, caller); \
		return result; \
	}

CALLS(DEFINE)

HOOKED(pclose);

static int hook_pclose(FILE *stream)
{
	void *caller = CALLER();
	const int descriptor = descriptor_of_stream(stream);
	const bool was_known = descriptors_note_close(descriptor, caller);
	const int result = WAITING("pclose", descriptor, caller, real_pclose(stream));

	if (!was_known)
		descriptors_note_result(descriptor, result, caller);
	return result;
}

#define LIST(symbol, ...) HOOK(symbol),

const struct hook blocking_opener_hooks[] = { CALLS(LIST) HOOK(pclose), { 0 } };
