/* SPDX-License-Identifier: MIT */
#include "tool/base/system/process_stat.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* As proc(5) numbers them. */
enum stat_field {
	FIELD_STATE = 3,
	FIELD_PARENT = 4,
	FIELD_FLAGS = 9,
	FIELD_THREADS = 20,
	FIELD_EXIT_CODE = 52,
};

enum {
	/* An ancestor may end as we look, and its children then get another parent. */
	WALKS = 3,
	FLAG_EXITING = 4, /* the kernel's PF_EXITING */
};

static long number_in(const char *state, enum stat_field field)
{
	for (unsigned at = FIELD_STATE; state && at < field; at++)
		state = strchr(state + 1, ' ');
	return state ? strtol(state, NULL, 10) : 0;
}

/* The line is "PID (NAME) STATE PARENT ...", and the name may hold anything. */
bool process_read(pid_t pid, struct running_process *ret)
{
	char path[32], line[1024] = "";
	const char *name, *name_end, *state;
	bool is_last_thread;
	int file;

	snprintf(path, sizeof(path), "/proc/%d/stat", (int) pid);
	file = open(path, O_RDONLY | O_CLOEXEC);
	if (file < 0)
		return false;
	if (read(file, line, sizeof(line) - 1) < 0)
		*line = '\0';
	close(file);
	name = strchr(line, '(');
	name_end = strrchr(line, ')');
	if (!name || !name_end || strlen(name_end) < strlen(") S 1"))
		return false;
	state = name_end + strlen(") ");
	*ret = (struct running_process){ .pid = pid,
					 .parent = (pid_t) number_in(state, FIELD_PARENT),
					 .has_main_thread = *state != 'Z' && *state != 'X',
					 .is_stopped = *state == 'T' || *state == 't' };
	is_last_thread = number_in(state, FIELD_THREADS) <= 1;
	ret->is_zombie = is_last_thread && !ret->has_main_thread;
	ret->is_ending = is_last_thread && number_in(state, FIELD_FLAGS) & FLAG_EXITING;
	ret->wait_status = ret->is_zombie ? (int) number_in(state, FIELD_EXIT_CODE) : 0;
	snprintf(ret->name, sizeof(ret->name), "%.*s", (int) (name_end - name - 1), name + 1);
	return true;
}

bool process_is_stranger_to(pid_t pid, pid_t ancestor)
{
	for (int walk = 0; walk < WALKS; walk++) {
		struct running_process process = { .parent = pid };

		while (process.parent > 1 && process.parent != ancestor &&
		       process_read(process.parent, &process))
			continue;
		if (process.parent == ancestor || process.parent <= 1)
			return process.parent != ancestor;
	}
	return false;
}
