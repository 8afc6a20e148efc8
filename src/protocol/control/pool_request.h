/* SPDX-License-Identifier: MIT */
/*
 * How a process gets its pool. Each user has one of their own, so that none can read or spoil
 * another's events. A pool is a sealed file in memory, which has no path and cannot be truncated.
 * record's pool server hands it out over a SOCK_SEQPACKET socket, whose path is a secret. The
 * server also listens on an abstract name, for a process that has changed its root or is of a new
 * user.
 *
 * The client sends one pool_request. The kernel adds the user whose pool it wants: one of its own
 * ids, or any if it may take any. The answer is a byte with the descriptor, or else the end.
 */
#ifndef PROTOCOL_CONTROL_POOL_REQUEST_H
#define PROTOCOL_CONTROL_POOL_REQUEST_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/types.h>
#include <sys/un.h>

/* A pool is shown in /proc/PID/maps as this, and then the name of the socket's directory. */
#define POOL_MAPPING_PREFIX "/memfd:"

enum {
	SOCKET_PATH_SIZE = sizeof(((struct sockaddr_un *) 0)->sun_path),
	/* The socket's name has twice as many. Anybody can list the abstract name. */
	PUBLIC_NAME_LENGTH = 16,
};

struct pool_request {
	uint32_t
		note; /* of the exec, which the last program may have left in another user's pool */
	char path[SOCKET_PATH_SIZE];
};

/* Returns the size of the address. */
socklen_t pool_server_address(struct sockaddr_un *ret, const char *path, bool is_abstract);

/*
 * Returns the pool's descriptor, or -1 with errno set. Once a recording is over, anybody can take
 * its abstract name, so a missing path is the end unless the caller knows that it is not over.
 * These functions call nothing that a sanitizer wraps.
 */
int pool_request_send(const char *path, uid_t user, unsigned note, bool is_known_to_be_on);

/* A message with a descriptor, or with none if that is -1. Neither waits, nor raises a signal. */
bool descriptor_send(int socket, const void *message, size_t size, int descriptor);
ssize_t descriptor_receive(int socket, void *message, size_t size, int *ret_descriptor);

#endif
