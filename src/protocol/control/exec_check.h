/* SPDX-License-Identifier: MIT */
/*
 * Foresees whether a program will be able to load our libraries. It runs after vfork and in signal
 * handlers, so it allocates nothing and has no cancellation point. It changes errno.
 */
#ifndef PROTOCOL_CONTROL_EXEC_CHECK_H
#define PROTOCOL_CONTROL_EXEC_CHECK_H

#include "protocol/control/shared_state.h"

struct exec_check {
	enum obstacle obstacle;
	bool is_runnable;
	bool is_loader;	       /* which runs the program that its arguments name */
	char interpreter[128]; /* of a script; or empty */
};

/* As execveat takes them: an empty path means the descriptor itself. */
void exec_check_file(struct exec_check *check, int directory, const char *path);

/* Looks a name up in PATH, as execvp does. */
void exec_check_command(struct exec_check *check, const char *name);

/* Whether the limit on address space leaves the program room beside the buffers. */
bool exec_has_address_space(uint64_t buffer_bytes);

enum {
	DESCRIPTOR_PATH_SIZE = 40
};

/* The descriptor's link in /proc, somewhere in the buffer. */
const char *descriptor_path(char buffer[DESCRIPTOR_PATH_SIZE], int descriptor);

#endif
