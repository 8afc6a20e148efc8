/* SPDX-License-Identifier: MIT */
/* Paths and trees of files. The caller frees every string returned. */
#ifndef TOOL_BASE_SYSTEM_PATH_H
#define TOOL_BASE_SYSTEM_PATH_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

/* $HOME, or else the user's entry in the password file. NULL if there is neither. */
const char *path_home(void);

/*
 * Our directory for the user's cache or state, such as $XDG_CACHE_HOME/lttng-callstack, or else
 * ~/.cache/lttng-callstack. Root ignores a directory that another user owns, since sudo may leave
 * that user's HOME set. Returns NULL if there is no home.
 */
char *path_own_directory(const char *variable, const char *below_home);

/* Expands a leading ~ or ~USER, as the shell does not after "--option=". */
char *path_expand_home(const char *path);
/* If the current directory has been removed, the result stays relative and errno is set. */
char *path_absolute(const char *path);

/* Like realpath, but the last components of the path need not exist. */
char *path_resolve(const char *path);

const char *path_base_name(const char *path);
char *path_parent(const char *path);

/* The file that execvp would run. If there is none, returns NULL with execvp's errno. */
char *path_find_program(const char *name);

/* Makes the directory and its missing parents. Sets errno on failure. */
bool path_make_directories(const char *path);

/*
 * Visits all that is under a directory, each directory after its contents, following no link.
 * Returns false if a visit did, which ends the walk, or if a directory could not be read.
 */
typedef bool path_visitor(const char *path, const struct stat *status, void *context);
bool path_walk(const char *directory, path_visitor *visit, void *context);

/*
 * Removes an entry of an open directory recursively. It follows no symlink, so another user who can
 * write there cannot redirect the removal. Sets errno on failure.
 */
bool path_remove_at(int parent, const char *name);

/* Empties a directory as path_remove_at does. Only the given path may contain symlinks. */
bool path_empty_directory(const char *directory);
/* A recursive chown of the files that the user "from" owns. It follows no symlink. */
void path_give_tree(int directory, uid_t from, uid_t to, gid_t to_group);

/*
 * The mode mask for a new file of that group, so that only those who can read the trace can read
 * it.
 */
mode_t path_mode_like(const char *trace, gid_t group);

uint64_t path_tree_size(const char *directory);
/*
 * The bytes that an ordinary user may still write to the path's file system: 0 if it has run out of
 * inodes, and UINT64_MAX if that is unknown.
 */
uint64_t path_free_space(const char *path);

#endif
