/* SPDX-License-Identifier: MIT */
/*
 * The process that gives each recorded process its user's pool: see pool_request.h. It runs without
 * privileges, and out of the terminal's reach. It also decides which users may open the sockets.
 */
#ifndef TOOL_RECORD_COVERAGE_POOL_SERVER_H
#define TOOL_RECORD_COVERAGE_POOL_SERVER_H

#include "protocol/control/shared_file.h"
#include "tool/base/system/identity.h"

struct user_pool {
	struct identity owner;
	int descriptor;
	struct shared_file *file;
};

typedef VECTOR(struct user_pool) pool_list;

struct pool_server {
	char *path; /* of its socket */
	char *home; /* the private daemon's */
	size_t pool_size;
	pid_t ancestor; /* every client must descend from it; 0 with --pid */
	int listeners[2];
	pid_t pid;
	int news; /* a socket on which the server sends us each new pool */
	pool_list pools;
};

/* Makes the sockets and our own user's pool. Prints an error and returns false on failure. */
bool pool_server_init(struct pool_server *server, const char *home, size_t slab_count,
		      bool admits_only_descendants);
void pool_server_deinit(struct pool_server *server);

/*
 * Forks the server, or prints an error. Later pools copy the first pool's settings. packer_socket
 * is -1 if there is no packer.
 */
bool pool_server_start(struct pool_server *server, int packer_socket);

/* Adds the pools that the server has made since the last call. Returns false if it has failed. */
bool pool_server_update(struct pool_server *server);

/* Afterwards no process can join, and the list of pools is complete. */
void pool_server_stop(struct pool_server *server);

/* What /proc/PID/maps calls its pools. The caller frees it. */
char *pool_server_mapping_name(const struct pool_server *server);

#endif
