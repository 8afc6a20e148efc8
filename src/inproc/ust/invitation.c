#include "inproc/ust/invitation.h"

#include <limits.h>
#include <linux/futex.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "common/base/compiler.h"
#include "common/base/string.h"
#include "inproc/rebind/known_modules.h"
#include "inproc/rebind/rebind.h"
#include "inproc/support/system.h"

enum {
	NAP_MILLISECONDS = 100
};

static char home[64];
static struct stat home_status;
static bool is_extended;
static uint64_t guest; /* process id << 32 | thread id, of the thread that has taken it up */
static void *covered_page, *uncovered_alias;

static bool move_page(void *from, void *to)
{
	size_t size = getpagesize();

	return system_call(SYS_mremap, from, size, size, (long) (MREMAP_MAYMOVE | MREMAP_FIXED),
			   to) == (long) to;
}

static void uncover_page(void)
{
	void *alias = __atomic_exchange_n(&uncovered_alias, NULL, __ATOMIC_ACQ_REL);

	if (alias)
		move_page(alias, covered_page);
}

/* The file is every traced program's, so only this process's view of it says that a daemon is up.
 */
static void wake_waiter(void *page)
{
	size_t size = getpagesize();
	long alias = system_call(SYS_mremap, page, 0L, size, (long) MREMAP_MAYMOVE);
	int32_t *cover = alias > 0 ? pages_map(size) : NULL;

	if (!cover)
		return;
	*cover = 1;
	covered_page = page;
	if (move_page(cover, page))
		system_call(SYS_futex, alias, (long) FUTEX_WAKE, (long) INT_MAX);
	store_release(&uncovered_alias, (void *) alias);
}

/* Only one of the two threads may come, or each event would be recorded twice. */
static bool take_up(void)
{
	uint64_t self =
		(uint64_t) system_call(SYS_getpid) << 32 | (uint32_t) system_call(SYS_gettid);
	uint64_t found = load_relaxed(&guest);

	return invitation_stands() &&
	       (found == self || (found >> 32 != self >> 32 &&
				  __atomic_compare_exchange_n(&guest, &found, self, false,
							      __ATOMIC_RELAXED, __ATOMIC_RELAXED)));
}

static int hook_connect(int socket, const struct sockaddr *address, socklen_t size)
{
	struct sockaddr_un ours = { .sun_family = AF_UNIX };
	int result = connect(socket, address, size), error = errno;

	if (result && address->sa_family == AF_UNIX && take_up()) {
		snprintf(ours.sun_path, sizeof(ours.sun_path), "%s/.lttng/%.32s", home,
			 string_base_name(((const struct sockaddr_un *) address)->sun_path));
		result = connect(socket, (struct sockaddr *) &ours, sizeof(ours));
	}
	uncover_page();
	errno = error;
	return result;
}

/* lttng-ust pauses for seconds between tries. */
static unsigned hook_sleep(unsigned seconds)
{
	for (unsigned naps = seconds * 1000 / NAP_MILLISECONDS; naps; naps--) {
		poll(NULL, 0, NAP_MILLISECONDS);
		if (load_relaxed(&is_extended) && !load_relaxed(&guest))
			break;
	}
	return 0;
}

void invitation_extend(const char *state_path, void *wait_page)
{
	static const struct hook hooks[] = { REPLACEMENT(connect), REPLACEMENT(sleep), { 0 } };

	invitation_withdraw();
	snprintf(home, sizeof(home), "%.*s", (int) (string_base_name(state_path) - state_path),
		 state_path);
	rebind_imports(&known_modules.ust, hooks);
	store_relaxed(&guest, 0);
	store_release(&is_extended, !stat(home, &home_status));
	if (wait_page)
		wake_waiter(wait_page);
}

void invitation_withdraw(void)
{
	store_relaxed(&is_extended, false);
	uncover_page();
}

/* Once a killed record's home is gone, anyone can make a folder of that name. */
bool invitation_stands(void)
{
	struct stat status;

	return load_acquire(&is_extended) && !stat(home, &status) &&
	       status.st_ino == home_status.st_ino && status.st_uid == home_status.st_uid;
}
