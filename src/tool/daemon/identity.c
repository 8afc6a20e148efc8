#include "tool/daemon/identity.h"

#include <errno.h>
#include <linux/capability.h>
#include <pwd.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tool/system/path.h"
#include "tool/util/message.h"

enum {
	/* Distributions give out no id just below nobody's, and containers still map them. */
	FIRST_CANDIDATE = 65533
};

static bool borrowed;

uid_t identity_of_private_daemon(void)
{
	uid_t user = FIRST_CANDIDATE;

	if (getuid() != 0)
		return getuid();
	while (getpwuid(user))
		user--;
	return user;
}

bool identity_become(uid_t user)
{
	const unsigned right = CAP_TO_MASK(CAP_DAC_OVERRIDE);
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct rights[_LINUX_CAPABILITY_U32S_3] = { { right, right,
									     right } };

	if (user == getuid())
		return true;
	if (prctl(PR_SET_KEEPCAPS, 1, 0, 0, 0) || setresuid(user, user, user))
		return false;
	/* Without it, the daemon can still write where root's group can. */
	if (!syscall(SYS_capset, &header, rights))
		prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, CAP_DAC_OVERRIDE, 0, 0);
	return true;
}

void identity_borrow(uid_t user)
{
	if (user == getuid())
		return;
	if (setresuid(user, user, 0))
		message_fatal("cannot act as user %u: %s", (unsigned) user, strerror(errno));
	borrowed = true;
}

void identity_restore(void)
{
	if (!borrowed)
		return;
	borrowed = false;
	if (setresuid(0, 0, 0))
		message_fatal("cannot become root again: %s", strerror(errno));
}

static bool take_back(const char *path, const struct stat *status, void *user)
{
	if (status->st_uid == *(uid_t *) user && lchown(path, getuid(), (gid_t) -1))
		return false;
	return true;
}

void identity_take_back(uid_t user, const char *folder)
{
	if (user != getuid())
		path_walk(folder, take_back, &user);
}
