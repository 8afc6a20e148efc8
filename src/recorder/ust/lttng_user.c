/* SPDX-License-Identifier: MIT */
#include "recorder/ust/lttng_user.h"

#include <fcntl.h>
#include <sys/socket.h>

#include "recorder/link/recording_link.h"
#include "recorder/ust/lttng.h"
#include "recorder/ust/lttng_descriptors.h"
#include "recorder/ust/lttng_threads.h"

enum {
	MAX_NAPS = RECORDING_BLOCKING_MILLISECONDS * 1000 / NAP_MICROSECONDS
};

static bool leads_to_our_daemon(long descriptor, struct sockaddr_un *ret_address)
{
	socklen_t size = sizeof(*ret_address) - 1;

	*ret_address = (struct sockaddr_un){ 0 };
	return !system_call(SYS_getpeername, descriptor, ret_address, &size) &&
	       ret_address->sun_family == AF_UNIX &&
	       recording_link_owns_file(ret_address->sun_path);
}

bool lttng_rejoining_begin(struct lttng_rejoining *rejoining)
{
	struct sockaddr_un address;
	int count = 0;

	if (!load_acquire(&lttng.provider))
		return false;
	rejoining->has_other_threads = !lttng_threads_are_the_only_others();
	/*
	 * lttng-ust has two sockets, and we cannot see which one carries commands. It replaces
	 * both.
	 */
	for (int each = 0; each <= LTTNG_HIGHEST_DESCRIPTOR && count < 2; each++) {
		if (leads_to_our_daemon(each, &address) &&
		    !system_call(SYS_fcntl, (long) each, (long) F_SETFL, (long) O_NONBLOCK)) {
			rejoining->socket = each;
			rejoining->daemon = address;
			count++;
		}
	}
	return count;
}

static bool has_left(const struct lttng_rejoining *rejoining)
{
	const long flags = system_call(SYS_fcntl, (long) rejoining->socket, (long) F_GETFL);

	return flags < 0 || !(flags & O_NONBLOCK);
}

static bool await_new_buffers(const struct lttng_rejoining *rejoining)
{
	sigset_t signals;
	int naps = 0;

	for (; !has_left(rejoining) && naps < MAX_NAPS; naps++)
		nap();
	/* After a chroot the daemon is out of reach, so there is nothing to wait for. */
	if (system_call(SYS_faccessat, (long) AT_FDCWD, rejoining->daemon.sun_path, (long) W_OK))
		return false;
	for (; naps < MAX_NAPS && !lttng.provider->announce(false, false); naps++)
		nap();
	if (naps == MAX_NAPS)
		return false;
	/*
	 * These calls wait for lttng-ust's lock, which it holds while it enables the other events.
	 */
	lttng.before_fork(&signals);
	lttng.after_fork_parent(&signals);
	return lttng.provider->announce(false, false);
}

void lttng_rejoining_end(const struct lttng_rejoining *rejoining)
{
	if (!await_new_buffers(rejoining))
		recording_link_report(OBSTACLE_USER_CHANGE);
	else if (rejoining->has_other_threads)
		recording_link_report(OBSTACLE_BETWEEN_USERS);
}
