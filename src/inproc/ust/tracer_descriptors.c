#include "inproc/ust/tracer_descriptors.h"

#include <fcntl.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "common/base/compiler.h"
#include "inproc/interpose/high_descriptor.h"
#include "inproc/rebind/known_modules.h"
#include "inproc/rebind/rebind.h"
#include "inproc/support/system.h"

enum {
	MAX_DESCRIPTOR = 1 << 16, /* higher ones are not guarded */
	IS_USED = 1 << 0,
	IS_SOCKET = 1 << 1,
};

/* Those flags, and the inode above them. */
static uint32_t identities[MAX_DESCRIPTOR];
static int lowest = MAX_DESCRIPTOR, highest = -1;
static bool is_distrusted;

static uint32_t identity_of(int descriptor)
{
	int saved_errno = errno;
	struct stat status;

	if (fstat(descriptor, &status)) {
		errno = saved_errno;
		return 0;
	}
	return status.st_ino << 2 | (S_ISSOCK(status.st_mode) ? IS_SOCKET : 0) | IS_USED;
}

static uint32_t known_identity(int descriptor)
{
	return descriptor >= 0 && descriptor < MAX_DESCRIPTOR
		       ? load_relaxed(&identities[descriptor])
		       : 0;
}

bool is_tracer_descriptor(int descriptor)
{
	uint32_t known = known_identity(descriptor);

	return known && known == identity_of(descriptor);
}

bool tracer_descriptor_is_lost(int descriptor)
{
	uint32_t known = known_identity(descriptor);

	return known && known != identity_of(descriptor);
}

int tracer_descriptor_from(unsigned first)
{
	for (int each = MAX((int) MIN(first, MAX_DESCRIPTOR), load_relaxed(&lowest));
	     each <= load_relaxed(&highest); each++) {
		if (is_tracer_descriptor(each))
			return each;
	}
	return -1;
}

static void close_except(uint32_t kept_flags)
{
	for (int each = lowest; each <= highest; each++) {
		if (identities[each] && !(identities[each] & kept_flags)) {
			system_call(SYS_close, each);
			identities[each] = 0;
		}
	}
}

void tracer_descriptors_close_files(void)
{
	close_except(IS_SOCKET);
}

void tracer_descriptors_close_all(void)
{
	close_except(0);
}

/* lttng-ust hands each new descriptor to this, under a lock, and uses the one that it gets back. */
static int hook_lttng_ust_add_fd_to_tracker(int descriptor)
{
	descriptor = move_descriptor_high(descriptor);
	if (descriptor < MAX_DESCRIPTOR) {
		store_relaxed(&identities[descriptor], identity_of(descriptor));
		store_relaxed(&lowest, MIN(lowest, descriptor));
		store_relaxed(&highest, MAX(highest, descriptor));
	}
	return descriptor;
}

static void hook_lttng_ust_delete_fd_from_tracker(int descriptor)
{
	if (known_identity(descriptor))
		store_relaxed(&identities[descriptor], 0);
}

void tracer_descriptors_distrust(bool distrusts)
{
	is_distrusted = distrusts;
}

static int hook_close(int descriptor)
{
	bool is_theirs = is_distrusted ? is_tracer_descriptor(descriptor)
				       : !tracer_descriptor_is_lost(descriptor);

	return is_theirs ? syscall(SYS_close, descriptor) : 0;
}

static int refuse_lost(void)
{
	errno = EPIPE;
	return -1;
}

static ssize_t hook_write(int descriptor, const void *bytes, size_t size)
{
	return tracer_descriptor_is_lost(descriptor) ? refuse_lost()
						     : syscall(SYS_write, descriptor, bytes, size);
}

static ssize_t hook_sendmsg(int socket, const struct msghdr *message, int flags)
{
	return tracer_descriptor_is_lost(socket) ? refuse_lost() : sendmsg(socket, message, flags);
}

static ssize_t hook_recvmsg(int socket, struct msghdr *message, int flags)
{
	return tracer_descriptor_is_lost(socket) ? 0 : recvmsg(socket, message, flags);
}

static int hook_shutdown(int socket, int how)
{
	return tracer_descriptor_is_lost(socket) ? 0 : shutdown(socket, how);
}

/* lttng-ust clears a bit for each descriptor that the limit allows, which can be a billion. */
static int hook_getrlimit(int resource, struct rlimit *limit)
{
	int result = getrlimit(resource, limit);

	if (!result && resource == RLIMIT_NOFILE)
		limit->rlim_max = MIN(limit->rlim_max, 16 * MAX_DESCRIPTOR);
	return result;
}

void tracer_descriptors_install(void)
{
	static const struct hook of_ust[] = {
		REPLACEMENT(lttng_ust_add_fd_to_tracker),
		REPLACEMENT(lttng_ust_delete_fd_from_tracker),
		REPLACEMENT(close),
		REPLACEMENT(write),
		REPLACEMENT(sendmsg),
		REPLACEMENT(recvmsg),
		REPLACEMENT(shutdown),
		{ 0 },
	};
	static const struct hook of_common[] = { REPLACEMENT(getrlimit), { 0 } };

	rebind_imports(&known_modules.ust, of_ust);
	/* Where the two differ, which of them lttng-ust calls depends on how it was built. */
	if (sizeof(rlim_t) == sizeof(long))
		rebind_imports(&known_modules.ust_common, of_common);
}
