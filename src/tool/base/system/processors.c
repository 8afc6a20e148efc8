/* SPDX-License-Identifier: MIT */
#include "tool/base/system/processors.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "tool/base/system/proc_files.h"

/* The list is like "0-3,8-11". */
static long highest_possible_cpu(void)
{
	const struct proc_text list = proc_line("/sys/devices/system/cpu/possible", "");
	const char *last = list.text + strlen(list.text);

	while (last > list.text && isdigit((unsigned char) last[-1]))
		last--;
	return strtol(last, NULL, 10);
}

long possible_cpu_count(void)
{
	static long count;

	if (!count)
		count = MAX(highest_possible_cpu() + 1, sysconf(_SC_NPROCESSORS_CONF));
	return count;
}
