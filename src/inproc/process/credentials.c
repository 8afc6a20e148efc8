/* lttng-ust remembers the ids and namespaces for its contexts, and must be told when they change.
 */
#include <errno.h>
#include <sched.h>
#include <unistd.h>

#include "inproc/process/process_hooks.h"
#include "inproc/ust/lttng.h"
#include "inproc/ust/lttng_threads.h"

/* What lttng-ust does after unshare covers the user and group ids too. */
static int note_change(int result)
{
	if (lttng.provider)
		lttng.after_unshare();
	return result;
}

/* The kernel refuses some namespaces to a process with several threads. */
static int note_namespace(int result)
{
	if (result && errno == EINVAL)
		lttng_threads_take_blame();
	return note_change(result);
}

#define HOOK_WITH(note, function, parameters, arguments) \
	HOOKED(function); \
	static int hook_##function parameters \
	{ \
		return note(real_##function arguments); \
	}
#define CHANGE(...) HOOK_WITH(note_change, __VA_ARGS__)

CHANGE(setuid, (uid_t id), (id))
CHANGE(seteuid, (uid_t id), (id))
CHANGE(setreuid, (uid_t real, uid_t effective), (real, effective))
CHANGE(setresuid, (uid_t real, uid_t effective, uid_t saved), (real, effective, saved))
CHANGE(setgid, (gid_t id), (id))
CHANGE(setegid, (gid_t id), (id))
CHANGE(setregid, (gid_t real, gid_t effective), (real, effective))
CHANGE(setresgid, (gid_t real, gid_t effective, gid_t saved), (real, effective, saved))
HOOK_WITH(note_namespace, setns, (int descriptor, int type), (descriptor, type))
HOOK_WITH(note_namespace, unshare, (int flags), (flags))

const struct hook credential_hooks[] = {
	HOOK(setuid), HOOK(seteuid), HOOK(setreuid), HOOK(setresuid),
	HOOK(setgid), HOOK(setegid), HOOK(setregid), HOOK(setresgid),
	HOOK(setns),  HOOK(unshare), { 0 },
};
