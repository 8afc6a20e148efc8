/*
 * Keeps lttng-ust's descriptors and the program's apart. LTTng's fd wrapper guards them against
 * close alone. A shell's "exec 3>file" would still replace one, after which the tracer closes the
 * program's file at the next fork; and after closefrom it aborts there.
 */
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "inproc/interpose/high_descriptor.h"
#include "inproc/interpose/wrap.h"

/* lttng-ust hands each new descriptor to this, and uses the one that it gets back. */
EXPORT int lttng_ust_add_fd_to_tracker(int descriptor);
int lttng_ust_add_fd_to_tracker(int descriptor)
{
	return NEXT(lttng_ust_add_fd_to_tracker)(move_descriptor_high(descriptor));
}

static unsigned number_of(const char *name)
{
	unsigned number = 0;

	while (*name >= '0' && *name <= '9')
		number = number * 10 + (*name++ - '0');
	return number;
}

/* Goes through close, which LTTng's fd wrapper guards. Allocates nothing: it runs after vfork. */
static int close_each(unsigned first, unsigned last)
{
	int saved_errno = errno;
	int listing = open("/proc/self/fd", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	char entries[1024] __attribute__((aligned(__alignof__(struct dirent64))));
	long size;

	if (listing < 0) {
		for (long each = first; each <= (long) last && each < getdtablesize(); each++)
			close((int) each);
	}
	while ((size = syscall(SYS_getdents64, listing, entries, sizeof(entries))) > 0) {
		for (long at = 0; at < size;) {
			const struct dirent64 *entry = (const struct dirent64 *) (entries + at);
			unsigned each = number_of(entry->d_name);

			if (*entry->d_name != '.' && each >= first && each <= last &&
			    each != (unsigned) listing)
				close((int) each);
			at += entry->d_reclen;
		}
	}
	close(listing);
	errno = saved_errno;
	return 0;
}

#if __GLIBC_PREREQ(2, 34)
EXPORT int close_range(unsigned first, unsigned last, int flags)
{
	if (flags || first > last)
		return NEXT(close_range)(first, last, flags);
	return close_each(first, last < INT_MAX ? last : INT_MAX);
}
#else
EXPORT void closefrom(int first);
#endif

EXPORT void closefrom(int first)
{
	close_each(first < 0 ? 0 : first, INT_MAX);
}
