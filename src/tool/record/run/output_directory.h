/* SPDX-License-Identifier: MIT */
/* The directory that a trace goes to. A function that returns false has printed an error. */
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
	int descriptor;	  /* holds a flock that keeps other recordings out */
	char *place;	  /* /proc/self/fd/N, which stays valid even if the directory is renamed */
	struct stat original;
	bool is_new;
};

/*
 * Makes the directory, or accepts an empty one, or with force one that holds only a trace. Call
 * output_release even if this fails.
 */
bool output_claim(struct output_directory *output, const char *path, bool force);

/*
 * Removes the earlier trace, so call it only once the set-up has succeeded. For root, it also lets
 * the private daemon write there, and nobody else.
 */
bool output_begin(const struct output_directory *output);

/* The path by which a shared daemon reaches a subdirectory, or "". The caller frees it. */
char *output_for_shared_daemon(const struct output_directory *output, const char *name);

/* Makes a subdirectory that the private daemon can neither enter nor replace. */
bool output_reserve(const struct output_directory *output, const char *name);

/* Gives the files of root's daemon to the spare user, so that read_back.h can read them. */
void output_share_roots_files(const struct output_directory *output);

/* Makes all the files ours, and restores the owner and mode of the open directory. */
void output_take_back(const struct output_directory *output, int directory);

/* Removes a directory that we made and that is still empty. */
void output_release(struct output_directory *output);

#endif
