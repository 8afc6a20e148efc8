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
 * Our directory in the user's cache or state: under what the variable says, or else under that
 * place in the home. Root takes no directory of another user's, such as sudo may leave in HOME. May
 * be NULL.
 */
char *path_own_directory(const char *variable, const char *below_home);

/* Expands a leading ~ or ~USER, as the shell does not after "--option=". */
char *path_expand_home(const char *path);
/* If the current directory has been removed, the result stays relative and errno is set. */
char *path_absolute(const char *path);

/* An absolute path to the same place with no link, "." or ".." in it. Its end need not exist. */
char *path_resolve(const char *path);

const char *path_base_name(const char *path);
char *path_parent(const char *path);

/* The file that execvp would run. NULL, with errno set as it would be, if there is none. */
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
 * Removes an entry of an open directory, and all that is under it. It works by descriptors and
 * follows no link, so whoever can write there cannot lead it elsewhere. Sets errno on failure.
 */
bool path_remove_at(int parent, const char *name);

/* Removes all that is under a directory, in the same way. The directory's own path may lead by a
 * link. */
bool path_empty_directory(const char *directory);
/* Gives all that is under an open directory, and that one user owns, to another. It follows no
 * link.
 */
void path_give_tree(int directory, uid_t from, uid_t to, gid_t to_group);

/* The mode bits that let no more users read a new file of that group than can read this trace. */
mode_t path_mode_like(const char *trace, gid_t group);

uint64_t path_tree_size(const char *directory);
/*
 * What an ordinary user may still write to its file system: 0 if it has run out of inodes, and
 * UINT64_MAX if it is unknown.
 */
uint64_t path_free_space(const char *path);

#endif
