/* SPDX-License-Identifier: MIT */
/* Lists a /proc directory with numeric entries, such as /proc/self/task, without allocating. */
#ifndef COMMON_SYSTEM_NUMBERED_ENTRIES_H
#define COMMON_SYSTEM_NUMBERED_ENTRIES_H

#include <dirent.h>
#include <stdbool.h>
#include <stddef.h>

#include "common/base/string.h"
#include "common/system/system.h"

typedef void entry_visitor(long directory, const char *name, long number, void *data);

/*
 * Calls visit for each entry, starting at the current offset of the directory's file descriptor.
 * Returns false if an error occurred before the end.
 */
static inline bool numbered_entries_visit(long directory, entry_visitor *visit, void *data)
{
	char entries[1024] __attribute__((aligned(8)));
	long length;

	while ((length = system_call(SYS_getdents64, directory, entries, sizeof(entries))) > 0) {
		for (long at = 0; at < length;
		     at += ((struct dirent64 *) (entries + at))->d_reclen) {
			const char *name = entries + at + offsetof(struct dirent64, d_name);

			if (*name != '.')
				visit(directory, name, (long) leading_number(name), data);
		}
	}
	return !length;
}

#endif
