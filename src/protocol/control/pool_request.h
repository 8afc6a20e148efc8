/* SPDX-License-Identifier: MIT */
/*
 * How a process gets its pool. Each user has a separate pool, so that no user can read or corrupt
 * another's events. A pool is a sealed memfd, which has no path and cannot be truncated.
 *
 * record's pool server passes the file descriptor over a SOCK_SEQPACKET socket, whose path is a
 * secret. The server also listens on an abstract socket name, for a process that cannot reach the
 * path because it has called chroot or has become another user.
 *
 * The client sends one struct pool_request, with the user whose pool it wants in SCM_CREDENTIALS.
 * The kernel accepts only one of the client's own user ids there, unless the client has the right
 * to take any id. The server replies with one byte and the file descriptor, or closes the
 * connection.
 */
#ifndef PROTOCOL_CONTROL_POOL_REQUEST_H
#define PROTOCOL_CONTROL_POOL_REQUEST_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/types.h>
#include <sys/un.h>

/* /proc/PID/maps shows a pool as this prefix, followed by the name of the socket's directory. */
#define POOL_MAPPING_PREFIX "/memfd:"

enum {
	SOCKET_PATH_SIZE = sizeof(((struct sockaddr_un *) 0)->sun_path),
	/*
	 * How many characters of the socket's file name go into the abstract name, which any user
	 * can list. The file name is twice as long, so half of it stays secret.
	 */
	PUBLIC_NAME_LENGTH = 16,
};

struct pool_request {
	/*
	 * The number of the exec's note. The previous program may have left that note in another
	 * user's pool, where only the server can remove it.
	 */
	uint32_t note;
	char path[SOCKET_PATH_SIZE];
};

/* Returns the size of the address. */
socklen_t pool_server_address(struct sockaddr_un *ret, const char *path, bool is_abstract);

/*
 * Returns the pool's file descriptor, or -1 with errno set. Once a recording is over, any user can
 * bind its abstract name. So if the socket's path does not exist, this function tries the abstract
 * name only if is_known_to_be_on says that the recording is still running.
 *
 * No function in this header calls anything that a sanitizer wraps.
 */
int pool_request_send(const char *path, uid_t user, unsigned note, bool is_known_to_be_on);

/*
 * Send and receive a message with one file descriptor, or with none if the descriptor is -1.
 * Neither function blocks or raises SIGPIPE.
 */
bool descriptor_send(int socket, const void *message, size_t size, int descriptor);
ssize_t descriptor_receive(int socket, void *message, size_t size, int *ret_descriptor);

#endif
