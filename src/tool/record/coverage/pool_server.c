/* SPDX-License-Identifier: MIT */
#include "tool/record/coverage/pool_server.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "protocol/control/packer_protocol.h"
#include "protocol/control/pool_request.h"
#include "tool/base/system/child_process.h"
#include "tool/base/system/path.h"
#include "tool/base/util/message.h"
#include "tool/record/coverage/socket_access.h"

/* What the server waits for. Its clients follow. */
enum {
	WAIT_FOR_RECORD = 2,
	FIRST_CLIENT
};

static struct shared_file *map_pool(const struct pool_server *server, int descriptor)
{
	void *file =
		mmap(NULL, server->pool_size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);

	/* Our other children must not inherit the mapping. */
	return file == MAP_FAILED || madvise(file, server->pool_size, MADV_DONTFORK) ? NULL : file;
}

/* The pages are allocated here, so that they count against our cgroup, and not the program's. */
static const struct user_pool *add_pool(struct pool_server *server, struct identity owner)
{
	struct user_pool pool = {
		owner, memfd_create(path_base_name(server->home), MFD_CLOEXEC | MFD_ALLOW_SEALING),
		NULL
	};

	if (pool.descriptor < 0)
		return NULL;
	if (fallocate(pool.descriptor, 0, 0, (off_t) server->pool_size) ||
	    fcntl(pool.descriptor, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) ||
	    !(pool.file = map_pool(server, pool.descriptor))) {
		close(pool.descriptor);
		return NULL;
	}
	vector_push(&server->pools, pool);
	return &server->pools.items[server->pools.count - 1];
}

static void open_to_users(const struct pool_server *server)
{
	identity_list users = { 0 };

	vector_for_each(pool, &server->pools)
		vector_push(&users, pool->owner);
	socket_access_set(server->home, server->path, &users);
	vector_deinit(&users);
}

/* Sets *ret even on failure, so that close_listeners closes the socket. */
static bool listen_at(const char *path, bool is_abstract, int *ret)
{
	const int listener = *ret =
		socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	struct sockaddr_un address;
	const socklen_t size = pool_server_address(&address, path, is_abstract);

	if (listener < 0 ||
	    setsockopt(listener, SOL_SOCKET, SO_PASSCRED, &(int){ 1 }, sizeof(int)) ||
	    bind(listener, (struct sockaddr *) &address, size) || listen(listener, SOMAXCONN))
		return message_failure("cannot make the socket %s: %s", path, strerror(errno));
	return true;
}

bool pool_server_init(struct pool_server *server, const char *home, size_t slab_count,
		      bool admits_only_descendants)
{
	const struct identity daemons = identity_of_daemons();
	char first_path[PATH_MAX];
	uint64_t secret[2];

	if (getentropy(secret, sizeof(secret)))
		return message_failure("cannot get random bytes: %s", strerror(errno));
	*server = (struct pool_server){
		.path = xformat("%s/%016" PRIx64 "%016" PRIx64, home, secret[0], secret[1]),
		.home = xstrdup(home),
		.pool_size = shared_file_size(slab_count),
		.ancestor = admits_only_descendants ? getpid() : 0,
		.listeners = { -1, -1 },
	};
	/* Any user can list the path that a socket was bound to, so the secret name comes later. */
	snprintf(first_path, sizeof(first_path), "%s/pools", home);
	if (!listen_at(first_path, false, &server->listeners[0]) ||
	    !listen_at(server->path, true, &server->listeners[1]))
		return false;
	if (rename(first_path, server->path) ||
	    (!getuid() && chown(server->path, daemons.user, daemons.group)) ||
	    !add_pool(server, identity_own()))
		return message_failure("cannot make the shared memory for events: %s",
				       strerror(errno));
	if (!identity_borrow(daemons))
		return false;
	open_to_users(server);
	identity_restore();
	return true;
}

static const struct user_pool *find_pool(const struct pool_server *server, uid_t user)
{
	vector_for_each(pool, &server->pools) {
		if (pool->owner.user == user)
			return pool;
	}
	return NULL;
}

struct serving {
	struct pool_server *server;
	int packer_socket;
	/* Copied before any process has run, since processes can overwrite their pool's. */
	char settings[offsetof(struct shared_state, restatement)];
	uint32_t ticks_to_nanoseconds;
};

/* The process may still be root as it asks, so its group is not the new user's. */
static const struct user_pool *add_users_pool(const struct serving *serving, uid_t user)
{
	struct pool_server *server = serving->server;
	const struct user_pool *pool =
		server->pools.count < MAX_POOLS
			? add_pool(server, (struct identity){ user, getgid() })
			: NULL;
	const struct packer_order order = { .command = PACKER_ADD_POOL };

	if (!pool)
		return NULL;
	memcpy(&pool->file->state, serving->settings, sizeof(serving->settings));
	pool->file->state.pool_number = server->pools.count - 1;
	pool->file->pool.ticks_to_nanoseconds = serving->ticks_to_nanoseconds;
	/* A pool that nobody reads would lose its events in silence. */
	if (!descriptor_send(server->news, &pool->owner, sizeof(pool->owner), pool->descriptor) ||
	    (serving->packer_socket >= 0 &&
	     !descriptor_send(serving->packer_socket, &order, sizeof(order), pool->descriptor)))
		pool->file->state.is_over = true;
	open_to_users(server);
	return pool;
}

static struct ucred peer_of(int client)
{
	struct ucred peer = { 0, -1, -1 };

	getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof(peer) });
	return peer;
}

static void remove_note_elsewhere(const struct pool_server *server, const struct user_pool *own,
				  unsigned number, pid_t pid)
{
	vector_for_each(pool, &server->pools) {
		struct shared_state *state = &pool->file->state;

		if (pool != own && number < RECORDING_NOTES && state->notes[number].pid == pid)
			recording_remove_note(state, number);
	}
}

/* Returns false if the request has yet to come. */
static bool answer(const struct serving *serving, int client)
{
	const struct pool_server *server = serving->server;
	struct pool_request request = { 0 };
	union {
		struct cmsghdr header;
		char bytes[CMSG_SPACE(sizeof(struct ucred))];
	} control = { .header = { 0 } };
	struct msghdr message = { .msg_iov = &(struct iovec){ &request, sizeof(request) },
				  .msg_iovlen = 1,
				  .msg_control = &control,
				  .msg_controllen = sizeof(control) };
	const ssize_t size = recvmsg(client, &message, MSG_DONTWAIT);
	const struct ucred peer = peer_of(client);
	const struct user_pool *pool;
	struct ucred claim;

	if (size != sizeof(request) || control.header.cmsg_type != SCM_CREDENTIALS ||
	    strncmp(request.path, server->path, sizeof(request.path)) != 0)
		return size >= 0 || errno != EAGAIN;
	memcpy(&claim, CMSG_DATA(&control.header), sizeof(claim));
	pool = find_pool(server, claim.uid);
	if (!pool && (server->ancestor || find_pool(server, peer.uid)))
		pool = add_users_pool(serving, claim.uid);
	if (pool) {
		remove_note_elsewhere(server, pool, request.note, peer.pid);
		descriptor_send(client, "", 1, pool->descriptor);
	}
	return true;
}

typedef VECTOR(struct pollfd) wait_list;

static void accept_client(const struct serving *serving, int listener, wait_list *waits)
{
	const int client = accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
	const pid_t ancestor = serving->server->ancestor;

	if (client < 0)
		return;
	if ((ancestor && process_is_stranger_to(peer_of(client).pid, ancestor)) ||
	    answer(serving, client)) {
		close(client);
		return;
	}
	/* Clients that send nothing must not use up our file descriptors. */
	if (waits->count == SOMAXCONN) {
		close(waits->items[FIRST_CLIENT].fd);
		waits->items[FIRST_CLIENT] = waits->items[--waits->count];
	}
	vector_push(waits, (struct pollfd){ client, POLLIN, 0 });
}

static void serve(const struct serving *serving)
{
	const struct pool_server *server = serving->server;
	wait_list waits = { 0 };

	vector_push(&waits, (struct pollfd){ server->listeners[0], POLLIN, 0 });
	vector_push(&waits, (struct pollfd){ server->listeners[1], POLLIN, 0 });
	vector_push(&waits, (struct pollfd){ server->news, POLLIN, 0 });
	while (poll(waits.items, waits.count, -1) < 0 || !waits.items[WAIT_FOR_RECORD].revents) {
		for (size_t i = waits.count; i-- > FIRST_CLIENT;) {
			if (waits.items[i].revents && answer(serving, waits.items[i].fd)) {
				close(waits.items[i].fd);
				waits.items[i] = waits.items[--waits.count];
			}
		}
		for (size_t i = 0; i < ARRAY_SIZE(server->listeners); i++) {
			if (waits.items[i].revents)
				accept_client(serving, server->listeners[i], &waits);
		}
	}
	vector_deinit(&waits);
}

static _Noreturn void be_server(struct serving *serving)
{
	struct pool_server *server = serving->server;
	struct user_pool *first = &server->pools.items[0];
	const int kept[] = { server->listeners[0], server->listeners[1], server->news,
			     serving->packer_socket, first->descriptor };

	process_leave_terminal("lttng-pools");
	process_keep_descriptors(kept, ARRAY_SIZE(kept));
	process_lift_limits();
	if (!identity_become(identity_of_daemons()) ||
	    !(first->file = map_pool(server, first->descriptor)))
		_exit(1);
	serve(serving);
	/* If record was killed and there is no packer, nobody else will end the recording. */
	vector_for_each(pool, &server->pools) {
		if (serving->packer_socket < 0)
			store_relaxed(&pool->file->state.is_over, true);
	}
	_exit(0);
}

static void close_listeners(struct pool_server *server)
{
	for (size_t i = 0; i < ARRAY_SIZE(server->listeners); i++) {
		if (server->listeners[i] >= 0)
			close(server->listeners[i]);
		server->listeners[i] = -1;
	}
}

bool pool_server_start(struct pool_server *server, int packer_socket)
{
	const struct shared_file *first = server->pools.items[0].file;
	struct serving serving = { server, packer_socket, { 0 }, first->pool.ticks_to_nanoseconds };
	pid_t pid;

	memcpy(serving.settings, &first->state, sizeof(serving.settings));
	pid = process_fork_with_socket(SOCK_SEQPACKET, &server->news);
	if (pid < 0)
		return false;
	if (!pid)
		be_server(&serving);
	server->pid = pid;
	close_listeners(server);
	return true;
}

bool pool_server_update(struct pool_server *server)
{
	struct user_pool pool;
	ssize_t size;

	if (!server->pid)
		return true;
	while ((size = descriptor_receive(server->news, &pool.owner, sizeof(pool.owner),
					  &pool.descriptor)) > 0) {
		if (pool.descriptor < 0 || !(pool.file = map_pool(server, pool.descriptor)))
			return false;
		vector_push(&server->pools, pool);
	}
	if (size)
		process_continue_child(server->pid);
	return size;
}

/* While the server's socket is open, its pid cannot have been reused. */
void pool_server_stop(struct pool_server *server)
{
	if (!server->pid)
		return;
	if (pool_server_update(server)) {
		kill(server->pid, SIGKILL);
		process_wait(server->pid);
	}
	pool_server_update(server);
	close(server->news);
	server->pid = 0;
}

void pool_server_deinit(struct pool_server *server)
{
	if (!server->path)
		return;
	pool_server_stop(server);
	close_listeners(server);
	vector_for_each(pool, &server->pools) {
		munmap(pool->file, server->pool_size);
		close(pool->descriptor);
	}
	vector_deinit(&server->pools);
	free(server->path);
	free(server->home);
	*server = (struct pool_server){ 0 };
}

char *pool_server_mapping_name(const struct pool_server *server)
{
	return xformat(POOL_MAPPING_PREFIX "%s", path_base_name(server->home));
}
