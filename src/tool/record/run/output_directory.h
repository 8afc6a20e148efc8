/* SPDX-License-Identifier: MIT */
/* The directory that a trace goes to. Every failure ends the tool with a message. */
#ifndef TOOL_RECORD_RUN_OUTPUT_DIRECTORY_H
#define TOOL_RECORD_RUN_OUTPUT_DIRECTORY_H

#include <stdbool.h>
#include <sys/stat.h>

/* Within a trace, for the ordinary events of processes that were running already. */
#define SHARED_SESSION_DIRECTORY "tracepoints"

/* And for the kernel's. */
#define KERNEL_DIRECTORY "kernel"

struct output_directory {
	const char *path; /* as the user gave it, for messages */
	int descriptor;	  /* it also keeps other recordings out */
	char *place;	  /* leads to it through the descriptor, whatever becomes of the path */
	struct stat original;
	bool is_new;
};

/* Makes the directory, or accepts one that is empty, or with force one that holds only a trace. */
bool output_claim(struct output_directory *output, const char *path, bool force);

/*
 * Removes the earlier trace. This waits until nothing else can stop the recording. For root, it
 * also lets the private daemon write there, and nobody else.
 */
bool output_begin(const struct output_directory *output);

/* For root's daemon: a directory in it, or "", as that one can reach it. The caller frees it. */
char *output_for_shared_daemon(const struct output_directory *output, const char *name);

/* Makes a directory in it that the private daemon can neither enter nor replace. */
bool output_reserve(const struct output_directory *output, const char *name);

/* Once all daemons are done: gives what root's has written to those who read it without privileges.
 */
void output_share_roots_files(const struct output_directory *output);

/* Makes all in it ours, and gives it its owner and mode back. It is reached by that descriptor. */
void output_take_back(const struct output_directory *output, int directory);

/* Removes a directory that we made and that is still empty. */
void output_release(struct output_directory *output);

#endif
