/* SPDX-License-Identifier: MIT */
#include "tool/record/attach/processor.h"

#ifdef __x86_64__

#include <string.h>

#include "tool/base/system/proc_files.h"

/* __errno_location begins by loading or adding the offset: mov DISTANCE(%rip), %rax */
intptr_t processor_find_errno(pid_t pid, uintptr_t errno_location)
{
	unsigned char code[32];
	intptr_t offset;
	int32_t distance;

	if (!proc_read_memory(pid, errno_location, code, sizeof(code)))
		return 0;
	for (size_t at = 0, end = 3 + sizeof(distance); end <= sizeof(code); at++, end++) {
		if (code[at] != 0x48 || (code[at + 1] != 0x8b && code[at + 1] != 0x03) ||
		    code[at + 2] != 0x05)
			continue;
		memcpy(&distance, code + at + 3, sizeof(distance));
		return proc_read_memory(pid, errno_location + end + distance, &offset,
					sizeof(offset)) &&
				       offset < 0
			       ? offset
			       : 0;
	}
	return 0;
}

bool processor_has_shadow_stack(pid_t pid)
{
	return strstr(proc_status(pid, "x86_Thread_features:").text, "shstk");
}

#endif
