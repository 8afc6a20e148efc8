/* SPDX-License-Identifier: MIT */
/* Where our libraries and LTTng's programs are. The caller frees every string returned. */
#ifndef TOOL_BASE_SYSTEM_INSTALLATION_H
#define TOOL_BASE_SYSTEM_INSTALLATION_H

#include <stdbool.h>

#define SHARED_MEMORY_DIRECTORY "/dev/shm"

/*
 * One of our libraries or LTTng's, by file name; NULL if it is missing. Ours are found from the
 * tool's own place, so that a prefix can be moved and the build tree works.
 */
char *installation_library(const char *name);
/* The same, but ends the tool with a message if it is missing. */
char *installation_require_library(const char *name);
/* What to do about a library that is missing. */
const char *installation_library_cure(const char *name);

/* LD_PRELOAD has no way to quote its separators. */
bool is_preloadable_path(const char *path);
/* The path itself if it will do, or else a new link to it in the directory. */
char *preloadable_path(const char *path, const char *directory);

/* NULL if it is missing. */
char *installation_session_daemon(void);

#endif
