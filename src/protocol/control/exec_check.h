/* SPDX-License-Identifier: MIT */
/*
 * Predicts, before an exec, whether the new program will be able to load our libraries. A static or
 * setuid program cannot, for example. This code runs after vfork and in signal handlers, so it
 * allocates nothing and has no cancellation point. It may change errno.
 */
#ifndef PROTOCOL_CONTROL_EXEC_CHECK_H
#define PROTOCOL_CONTROL_EXEC_CHECK_H

#include "protocol/control/shared_state.h"

struct exec_check {
	enum obstacle obstacle;
	bool is_runnable;
	bool is_loader;	       /* the file is ld.so, which runs the program in its arguments */
	char interpreter[128]; /* for a script, the path after "#!"; otherwise empty */
};

/* directory and path are as for execveat: an empty path means the file descriptor itself. */
void exec_check_file(struct exec_check *check, int directory, const char *path);

/* Searches PATH for the name, as execvp does, and checks the file that it finds. */
void exec_check_command(struct exec_check *check, const char *name);

/* Whether RLIMIT_AS and RLIMIT_DATA leave room for a program beside our libraries and buffers. */
bool exec_has_address_space(uint64_t buffer_bytes);

enum {
	DESCRIPTOR_PATH_SIZE = 40
};

/* Writes the path of the file descriptor's link in /proc to the buffer, and returns it. */
const char *descriptor_path(char buffer[DESCRIPTOR_PATH_SIZE], int descriptor);

#endif
