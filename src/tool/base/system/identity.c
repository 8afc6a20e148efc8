/* SPDX-License-Identifier: MIT */
#include "tool/base/system/identity.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <linux/capability.h>
#include <poll.h>
#include <pwd.h>
#include <signal.h>
#include <string.h>
#include <sys/fsuid.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tool/base/system/child_process.h"
#include "tool/base/system/installation.h"
#include "tool/base/system/path.h"
#include "tool/base/util/message.h"
#include "tool/base/util/strings.h"

enum {
	/* Distributions assign no ID just below that of "nobody", and containers still map them. */
	FIRST_CANDIDATE = 65533
};

static struct identity before_borrowing;
static bool has_borrowed;

struct identity identity_own(void)
{
	return (struct identity){ getuid(), getgid() };
}

static struct identity find_spare(struct identity first)
{
	while (getpwuid(first.user))
		first.user--;
	while (getgrgid(first.group))
		first.group--;
	return first;
}

struct identity identity_of_daemons(void)
{
	static struct identity spare;

	if (!getuid() && !spare.user)
		spare = find_spare((struct identity){ FIRST_CANDIDATE, FIRST_CANDIDATE });
	return getuid() ? identity_own() : spare;
}

bool identity_require_capabilities(void)
{
	static const struct {
		int number;
		const char *name;
	} needed[] = { { CAP_CHOWN, "CHOWN" },	 { CAP_DAC_OVERRIDE, "DAC_OVERRIDE" },
		       { CAP_FOWNER, "FOWNER" }, { CAP_KILL, "KILL" },
		       { CAP_SETGID, "SETGID" }, { CAP_SETUID, "SETUID" } };
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct own[_LINUX_CAPABILITY_U32S_3];
	string_list flags = { 0 };
	char *options;

	if (getuid() || syscall(SYS_capget, &header, own))
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(needed); i++) {
		if (!(own[0].effective & CAP_TO_MASK(needed[i].number)))
			strings_add_unique(&flags, "--cap-add=%s", needed[i].name);
	}
	if (!flags.count)
		return true;
	options = strings_join(&flags, " ");
	message_error(
		"root runs LTTng's daemons as another user, and lacks the capabilities for that.\n"
		"Record as an ordinary user, who needs none. Or give them to the container: docker run %s",
		options);
	free(options);
	strings_deinit(&flags);
	return false;
}

struct identity identity_of_reader(void)
{
	const struct identity other = identity_of_daemons();

	return getuid() ? other : find_spare((struct identity){ other.user - 1, other.group - 1 });
}

bool identity_become(struct identity identity)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = { 0 };

	if (!identity.user)
		return true;
	/* A user namespace may forbid setgroups. */
	if (identity.user != getuid() &&
	    ((setgroups(0, NULL) && errno != EPERM) ||
	     setresgid(identity.group, identity.group, identity.group) ||
	     setresuid(identity.user, identity.user, identity.user)))
		return false;
	return !syscall(SYS_capset, &header, none) && !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
}

bool identity_borrow(struct identity identity)
{
	if (identity.user == getuid())
		return true;
	before_borrowing = identity_own();
	has_borrowed = !setresgid(identity.group, identity.group, -1);
	if (has_borrowed && !setresuid(identity.user, identity.user, 0))
		return true;
	message_error("cannot act as user %u: %s", (unsigned) identity.user, strerror(errno));
	identity_restore();
	return false;
}

void identity_restore(void)
{
	const gid_t group = before_borrowing.group;

	if (!has_borrowed)
		return;
	has_borrowed = false;
	/*
	 * A return to the saved user ID is always allowed, so only a kernel with no memory fails.
	 */
	if (setresuid(0, 0, 0) || setresgid(group, group, group))
		out_of_memory();
}

/* Opening a device can have side effects, so the file is first opened with O_PATH. */
static int open_if_regular(const char *path, int flags)
{
	const int named = open(path, O_PATH | O_CLOEXEC | flags);
	char *link = xformat("/proc/self/fd/%d", named);
	struct stat status;
	int file = -1;

	if (named >= 0 && !fstat(named, &status) && S_ISREG(status.st_mode))
		file = open(link, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (named >= 0)
		close(named);
	free(link);
	return file;
}

int identity_open_file(struct identity identity, const char *path, int flags)
{
	const struct identity own = identity_own();
	gid_t *groups;
	int file, count;

	if (identity.user == own.user || own.user)
		return open_if_regular(path, flags);
	groups = xcalloc(NGROUPS_MAX, sizeof(*groups));
	count = getgroups(NGROUPS_MAX, groups);
	setgroups(0, NULL);
	setfsgid(identity.group);
	setfsuid(identity.user);
	file = open_if_regular(path, flags);
	setfsuid(own.user);
	setfsgid(own.group);
	setgroups(count, groups);
	free(groups);
	return file;
}

char *identity_reachable_path(const char *path, int file)
{
	int copy;

	if (is_preloadable_path(path) &&
	    !access(path, strstr(path_base_name(path), ".so") ? R_OK : X_OK))
		return xstrdup(path);
	copy = memfd_create(path_base_name(path), 0);
	while (sendfile(copy, file, NULL, INT_MAX) > 0)
		continue;
	return xformat("/proc/self/fd/%d", copy);
}

char *identity_run(struct identity identity, void (*work)(FILE *out, const void *data),
		   const void *data, int most_milliseconds, size_t *ret_size)
{
	const int answer = process_log_create();
	char *text = NULL;
	struct stat status;
	int lifeline; /* becomes readable when the child ends */
	pid_t child;

	if (answer < 0)
		return NULL;
	fflush(NULL);
	child = process_fork_with_socket(SOCK_STREAM, &lifeline);
	if (!child) {
		FILE *out = fdopen(answer, "w");

		if (!out || !identity_become(identity))
			_exit(1);
		work(out, data);
		_exit(fflush(out) != 0);
	}
	if (child > 0) {
		if (!descriptor_await(lifeline, POLLIN, most_milliseconds))
			kill(child, SIGKILL);
		if (!process_wait(child) && !fstat(answer, &status)) {
			text = process_log_read(answer);
			*ret_size = status.st_size;
		}
		close(lifeline);
	}
	close(answer);
	return text;
}
