/* SPDX-License-Identifier: MIT */
/* The folder that a trace goes to. Every failure ends the tool with a message. */
#ifndef TOOL_RECORD_RUN_OUTPUT_FOLDER_H
#define TOOL_RECORD_RUN_OUTPUT_FOLDER_H

#include <stdbool.h>
#include <sys/stat.h>

/* Within a trace, for the ordinary events of processes that were running already. */
#define SHARED_SESSION_FOLDER "tracepoints"

/* And for the kernel's. */
#define KERNEL_FOLDER "kernel"

struct output_folder {
	const char *path; /* as the user gave it, for messages */
	int descriptor;	  /* it also keeps other recordings out */
	char *place;	  /* leads to it through the descriptor, whatever becomes of the path */
	struct stat original;
	bool is_new;
};

/* Makes the folder, or accepts one that is empty, or with force one that holds only a trace. */
void output_claim(struct output_folder *output, const char *path, bool force);

/*
 * Removes the earlier trace. This waits until nothing else can stop the recording. For root, it
 * also lets the private daemon write there, and nobody else.
 */
void output_begin(const struct output_folder *output);

/* For root's daemon: a folder in it, or "", as that one can reach it. The caller frees it. */
char *output_for_shared_daemon(const struct output_folder *output, const char *name);

/* Makes a folder in it that the private daemon can neither enter nor replace. */
void output_reserve(const struct output_folder *output, const char *name);

/* Once all daemons are done: gives what root's has written to those who read it without privileges.
 */
void output_share_roots_files(const struct output_folder *output);

/* Makes all in it ours, and gives it its owner and mode back. It is reached by that descriptor. */
void output_take_back(const struct output_folder *output, int folder);

/* Removes a folder that we made and that is still empty. */
void output_release(struct output_folder *output);

#endif
