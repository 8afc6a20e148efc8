/* SPDX-License-Identifier: MIT */
/* Where our libraries and LTTng's programs are. The caller frees every string returned. */
#ifndef TOOL_BASE_SYSTEM_INSTALLATION_H
#define TOOL_BASE_SYSTEM_INSTALLATION_H

#include <stdbool.h>

#define SHARED_MEMORY_DIRECTORY "/dev/shm"

/*
 * Finds one of our libraries or LTTng's by file name, or returns NULL. Ours are found relative to
 * the tool's executable, so that a prefix can be moved and the build tree works.
 */
char *installation_library(const char *name);
/* Like installation_library, but prints an error when it returns NULL. */
char *installation_require_library(const char *name);
/* What to do about a library that is missing. */
const char *installation_library_cure(const char *name);

/* LD_PRELOAD has no way to quote its separators. */
bool is_preloadable_path(const char *path);
/* A copy of a preloadable path, or else a new symlink to it in the directory. NULL on error. */
char *preloadable_path(const char *path, const char *directory);

/* The path of lttng-sessiond, or NULL if it is missing. */
char *installation_session_daemon(void);

#endif
