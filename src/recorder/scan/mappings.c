/* SPDX-License-Identifier: MIT */
#include "recorder/scan/mappings.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/param.h>

#include "common/base/compiler.h"
#include "common/system/system.h"

#define PAGE_IS_PRESENT (UINT64_C(1) << 63)
#define PAGE_IS_SWAPPED (UINT64_C(1) << 62)
#define PAGE_IS_OF_FILE (UINT64_C(1) << 61)

static long list_file, pages_file;
static int opener; /* a lock; it holds a pid, so that a forked child ignores its parent's */

/* This uses /proc/thread-self, because /proc/self shows nothing once the main thread has ended. */
bool mappings_open(void)
{
	const int flags = O_RDONLY | O_CLOEXEC;

	for (int naps = 0; __atomic_exchange_n(&opener, getpid(), __ATOMIC_ACQUIRE) == getpid();
	     naps++) {
		if (naps == 1000 * 1000 / NAP_MICROSECONDS)
			return false;
		nap();
	}
	list_file = system_call(SYS_openat, AT_FDCWD, "/proc/thread-self/maps", flags);
	pages_file = system_call(SYS_openat, AT_FDCWD, "/proc/thread-self/pagemap", flags);
	if (list_file < 0)
		mappings_close();
	return list_file >= 0;
}

void mappings_close(void)
{
	system_call(SYS_close, list_file);
	system_call(SYS_close, pages_file);
	store_release(&opener, 0);
}

bool mappings_know_pages(void)
{
	return pages_file >= 0;
}

static uintptr_t read_address(const char **text)
{
	uintptr_t address = 0;

	for (char digit; (digit = *(*text)++) >= '0';)
		address = address << 4 | (digit <= '9' ? digit - '0' : digit - 'a' + 10);
	return address;
}

static struct kernel_mapping parse_line(const char *line)
{
	struct kernel_mapping mapping;

	mapping.start = read_address(&line);
	mapping.end = read_address(&line);
	mapping.is_readable = line[0] == 'r';
	mapping.is_writable = line[1] == 'w';
	mapping.is_shared = line[3] == 's';
	/* Skip the permissions, the offset, the device and the inode. */
	for (int field = 0; field < 4; field++) {
		line += strcspn(line, " ");
		line += strspn(line, " ");
	}
	mapping.name = line;
	return mapping;
}

bool mappings_visit(void (*visit)(const struct kernel_mapping *mapping))
{
	static char text[4 * PATH_MAX];
	size_t kept = 0;
	long length;

	system_call(SYS_lseek, list_file, 0L, (long) SEEK_SET);
	while ((length = system_call(SYS_read, list_file, text + kept, sizeof(text) - kept)) > 0) {
		char *line = text, *end = text + kept + length;

		for (char *newline; (newline = memchr(line, '\n', end - line));
		     line = newline + 1) {
			struct kernel_mapping mapping;

			*newline = '\0';
			mapping = parse_line(line);
			visit(&mapping);
		}
		kept = end - line;
		memmove(text, line, kept);
	}
	return !length && !kept;
}

static bool read_pages(uint64_t *entries, size_t count, uintptr_t first)
{
	return pages_file >= 0 &&
	       system_call(SYS_lseek, pages_file, first * sizeof(*entries), SEEK_SET) >= 0 &&
	       system_call(SYS_read, pages_file, entries, count * sizeof(*entries)) ==
		       (long) (count * sizeof(*entries));
}

void mappings_visit_written(uintptr_t start, uintptr_t end, bool is_shared, range_visitor *visit)
{
	static uint64_t entries[4096];
	const uintptr_t page = getpagesize();

	while (start < end) {
		uintptr_t first = start / page;
		size_t count = MIN((end - 1) / page - first + 1, ARRAY_SIZE(entries));
		bool is_known = read_pages(entries, count, first);

		for (size_t i = 0; i < count; i++) {
			uintptr_t stop = MIN(end, (first + i + 1) * page);

			if (!is_known || (entries[i] & (PAGE_IS_PRESENT | PAGE_IS_SWAPPED) &&
					  (is_shared || !(entries[i] & PAGE_IS_OF_FILE))))
				visit(start, stop);
			start = stop;
		}
	}
}
