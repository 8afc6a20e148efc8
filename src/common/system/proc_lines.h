/* SPDX-License-Identifier: MIT */
/* Reads a small text file in /proc line by line, without allocating and with little stack. */
#ifndef COMMON_SYSTEM_PROC_LINES_H
#define COMMON_SYSTEM_PROC_LINES_H

#include <fcntl.h>

#include "common/base/string.h"
#include "common/system/system.h"

enum {
	PROC_LINE_SIZE = 160 /* enough for the fault counts in a thread's stat */
};

/*
 * Calls visit for each line, truncated to fit in PROC_LINE_SIZE bytes. Returns whether the file was
 * read to its end.
 */
static inline bool proc_lines_visit(const char *path, void (*visit)(const char *line, void *data),
				    void *data)
{
	const long file =
		system_call(SYS_openat, (long) AT_FDCWD, path, (long) (O_RDONLY | O_CLOEXEC));
	char part[160], line[PROC_LINE_SIZE];
	size_t kept = 0;
	long length;

	if (file < 0)
		return false;
	while ((length = system_call(SYS_read, file, part, sizeof(part))) > 0) {
		for (long i = 0; i < length; i++) {
			if (part[i] == '\n') {
				line[kept] = '\0';
				visit(line, data);
				kept = 0;
			} else if (kept < sizeof(line) - 1) {
				line[kept++] = part[i];
			}
		}
	}
	system_call(SYS_close, file);
	return !length;
}

/*
 * Parses a line of /proc/PID/status, such as "Threads: 4". If the line begins with the label,
 * stores the number in *ret. Otherwise leaves *ret unchanged.
 */
static inline void proc_line_take_number(const char *line, const char *label, uint64_t *ret)
{
	if (!(line = string_after(line, label)))
		return;
	while (*line == ' ' || *line == '\t')
		line++;
	*ret = leading_number(line);
}

#endif
