/* SPDX-License-Identifier: MIT */
/* A pack is a trace in one file: a tar archive of its directory, compressed with zstd. */
#ifndef TOOL_READ_FILES_PACK_FILE_H
#define TOOL_READ_FILES_PACK_FILE_H

#include <stdbool.h>
#include <stdio.h>

/* The files that a pack adds at the top. LTTng's readers ignore names that begin with a dot. */
enum pack_extra {
	PACK_NAMES,
	PACK_MODULE_FINDINGS,
	PACK_EXTRA_COUNT
};
#define PACK_NAMES_FILE ".names.json"
#define PACK_MODULE_FINDINGS_FILE ".module-findings"

/*
 * Archives the directory and the extras, which replace any files of the same names. Prints an error
 * and returns false if a file cannot be read. The caller checks the stream for write errors.
 */
bool pack_file_write(FILE *out, const char *directory, char *const extras[PACK_EXTRA_COUNT]);

/* Whether the file begins with zstd's magic number. */
bool is_pack_file(const char *path);

/*
 * The directory that holds the trace: the path itself, unless that is a pack. A pack is unpacked
 * once, into a temporary directory that is removed when the process ends. Returns NULL on failure,
 * with a message for the caller to free.
 */
const char *pack_file_directory(const char *path, char **ret_error);

/* After this call, a fatal signal removes the temporary directories before the process ends. */
void pack_files_remove_on_signals(void);

#endif
