/* SPDX-License-Identifier: MIT */
#include "protocol/control/pool_request.h"

#include <errno.h>
#include <poll.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/base/string.h"

enum {
	/*
	 * The timeout for the reply. The server never waits for anything but a CPU, and record ends
	 * a server that has been stopped.
	 */
	PATIENCE_SECONDS = 5
};

static char *copy_text(char *out, const char *text, size_t most)
{
	for (const volatile char *in = text; *in && most; most--)
		*out++ = *in++;
	return out;
}

socklen_t pool_server_address(struct sockaddr_un *ret, const char *path, bool is_abstract)
{
	char *end = ret->sun_path;

	ret->sun_family = AF_UNIX;
	if (is_abstract) {
		*end++ = '\0';
		end = copy_text(end, "lttng-callstack-", SOCKET_PATH_SIZE);
		end = copy_text(end, string_base_name(path), PUBLIC_NAME_LENGTH);
	} else {
		end = copy_text(end, path, SOCKET_PATH_SIZE - 1);
	}
	return end - (char *) ret;
}

union control_room {
	struct cmsghdr header;
	char bytes[CMSG_SPACE(sizeof(struct ucred))];
};

static bool send_with(int socket, const void *message, size_t size, union control_room *control)
{
	const struct msghdr header = { .msg_iov = &(struct iovec){ (void *) message, size },
				       .msg_iovlen = 1,
				       .msg_control = control,
				       .msg_controllen = control ? control->header.cmsg_len : 0 };

	return syscall(SYS_sendmsg, (long) socket, &header, (long) (MSG_NOSIGNAL | MSG_DONTWAIT)) >
	       0;
}

bool descriptor_send(int socket, const void *message, size_t size, int descriptor)
{
	union control_room control = { .header = { .cmsg_len = CMSG_LEN(sizeof(descriptor)),
						   .cmsg_level = SOL_SOCKET,
						   .cmsg_type = SCM_RIGHTS } };

	__builtin_memcpy(CMSG_DATA(&control.header), &descriptor, sizeof(descriptor));
	return send_with(socket, message, size, descriptor < 0 ? NULL : &control);
}

ssize_t descriptor_receive(int socket, void *message, size_t size, int *ret_descriptor)
{
	union control_room control = { .header = { 0 } };
	struct msghdr header = { .msg_iov = &(struct iovec){ message, size },
				 .msg_iovlen = 1,
				 .msg_control = &control,
				 .msg_controllen = CMSG_LEN(sizeof(*ret_descriptor)) };
	const long received = syscall(SYS_recvmsg, (long) socket, &header,
				      (long) (MSG_CMSG_CLOEXEC | MSG_DONTWAIT));

	*ret_descriptor = -1;
	if (received > 0 && header.msg_controllen && control.header.cmsg_type == SCM_RIGHTS)
		__builtin_memcpy(ret_descriptor, CMSG_DATA(&control.header),
				 sizeof(*ret_descriptor));
	else if (received >= 0)
		errno = header.msg_flags & MSG_CTRUNC ? EMFILE : ECONNREFUSED;
	return received;
}

static bool connect_to(long socket, const char *path, bool is_abstract)
{
	struct sockaddr_un address;
	const long size = pool_server_address(&address, path, is_abstract);

	return !syscall(SYS_connect, socket, &address, size);
}

/*
 * The real user id is not sent explicitly. The kernel supplies it by default, and that works even
 * if the id has no mapping in this user namespace.
 */
static bool send_request(int socket, const struct pool_request *request, uid_t user)
{
	const struct ucred claim = { getpid(), user, getgid() };
	union control_room control = { .header = { .cmsg_len = CMSG_LEN(sizeof(claim)),
						   .cmsg_level = SOL_SOCKET,
						   .cmsg_type = SCM_CREDENTIALS } };

	__builtin_memcpy(CMSG_DATA(&control.header), &claim, sizeof(claim));
	return send_with(socket, request, sizeof(*request), user == getuid() ? NULL : &control);
}

static int await_answer(int socket)
{
	/* ppoll decrements this timeout in place, so signals do not lengthen the wait. */
	long patience[2] = { PATIENCE_SECONDS };
	struct pollfd answer = { socket, POLLIN, 0 };
	int pool;

	while (syscall(SYS_ppoll, &answer, 1L, patience, NULL, 0L) < 0 && errno == EINTR)
		continue;
	descriptor_receive(socket, &(char){ 0 }, 1, &pool);
	return pool;
}

int pool_request_send(const char *path, uid_t user, unsigned note, bool is_known_to_be_on)
{
	const long socket = syscall(SYS_socket, (long) AF_UNIX,
				    (long) (SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK), 0L);
	struct pool_request request = { .note = note };
	int pool = -1, error;

	if (socket < 0)
		return -1;
	copy_text(request.path, path, sizeof(request.path) - 1);
	if ((connect_to(socket, path, false) ||
	     ((errno == EACCES || is_known_to_be_on) && connect_to(socket, path, true))) &&
	    send_request((int) socket, &request, user))
		pool = await_answer((int) socket);
	error = errno;
	syscall(SYS_close, socket);
	errno = error;
	return pool;
}
