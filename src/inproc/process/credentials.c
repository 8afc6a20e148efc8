/* lttng-ust remembers the ids and namespaces for its contexts, and must be told when they change.
 */
#include <lttng/ust-fork.h>
#include <sched.h>
#include <unistd.h>

#include "inproc/process/process_hooks.h"

/* What lttng-ust does after unshare covers the user and group ids too. */
#define CHANGE(function, parameters, arguments) \
	HOOKED(function); \
	static int hook_##function parameters \
	{ \
		int result = real_##function arguments; \
\
		lttng_ust_after_unshare(); \
		return result; \
	}

CHANGE(setuid, (uid_t id), (id))
CHANGE(seteuid, (uid_t id), (id))
CHANGE(setreuid, (uid_t real, uid_t effective), (real, effective))
CHANGE(setresuid, (uid_t real, uid_t effective, uid_t saved), (real, effective, saved))
CHANGE(setgid, (gid_t id), (id))
CHANGE(setegid, (gid_t id), (id))
CHANGE(setregid, (gid_t real, gid_t effective), (real, effective))
CHANGE(setresgid, (gid_t real, gid_t effective, gid_t saved), (real, effective, saved))
CHANGE(setns, (int descriptor, int type), (descriptor, type))
CHANGE(unshare, (int flags), (flags))

const struct hook credential_hooks[] = {
	HOOK(setuid), HOOK(seteuid), HOOK(setreuid), HOOK(setresuid),
	HOOK(setgid), HOOK(setegid), HOOK(setregid), HOOK(setresgid),
	HOOK(setns),  HOOK(unshare), { 0 },
};
