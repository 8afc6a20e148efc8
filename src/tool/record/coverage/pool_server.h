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
	pid_t ancestor; /* of all who may join; or 0, if they may have been orphaned */
	int listeners[2];
	pid_t pid;
	int news; /* a socket, on which it sends us each new pool */
	pool_list pools;
};

/* Makes the sockets, and our own user's pool. Ends the tool with a message on failure. */
bool pool_server_init(struct pool_server *server, const char *home, size_t slab_count,
		      bool admits_only_descendants);
void pool_server_deinit(struct pool_server *server);

/* Later pools get the first one's settings. The packer's socket is -1 if there is none. */
bool pool_server_start(struct pool_server *server, int packer_socket);

/* Adds the pools that it has made since the last call. Returns false if it has failed. */
bool pool_server_update(struct pool_server *server);

/* No process can join afterwards, and the list of pools is whole. */
void pool_server_stop(struct pool_server *server);

/* What /proc/PID/maps calls its pools. The caller frees it. */
char *pool_server_mapping_name(const struct pool_server *server);

#endif
