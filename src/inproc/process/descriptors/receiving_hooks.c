/* The calls that may both block and bring a descriptor. One hook does both, to know its caller. */
#include <string.h>
#include <sys/socket.h>

#include "inproc/process/descriptors/descriptors.h"
#include "inproc/process/time/waits.h"
#include "inproc/process/time64.h"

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

static void after_accept(long result, void *unused, void *caller)
{
	(void) unused;
	descriptors_note_open((int) result, caller);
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

/* clang-format off */
#define RECEIVERS(X) \
	X(accept, accept, after_accept) X(accept4, accept4, after_accept) \
	X(recvmsg, recvmsg, after_recvmsg) X(recvmmsg, recvmmsg, after_recvmmsg) \
	IF_TIME64(X(__recvmsg64, recvmsg, after_recvmsg) X(__recvmmsg64, recvmmsg, after_recvmmsg))
/* clang-format on */

#define DEFINE(symbol, function, note) \
	static long (*real_##symbol)(long, void *, long, long, long); \
	static long hook_##symbol(long socket, void *b, long c, long d, long e) \
	{ \
		void *caller = CALLER(); \
		struct wait wait = wait_begin(caller); \
		long result = real_##symbol(socket, b, c, d, e); \
\
		wait_end(wait, #function, (int) socket, caller); \
		if (descriptors_are_on()) \
			note(result, b, caller); \
		return result; \
	}

RECEIVERS(DEFINE)

#define LIST(symbol, function, note) HOOK(symbol),

const struct hook receiving_hooks[] = { RECEIVERS(LIST){ 0 } };
