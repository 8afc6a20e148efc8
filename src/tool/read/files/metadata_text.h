/* SPDX-License-Identifier: MIT */
/* Extracts the text of a metadata file from its packets, and drops a truncated last declaration. */
#ifndef TOOL_READ_FILES_METADATA_TEXT_H
#define TOOL_READ_FILES_METADATA_TEXT_H

#include <stdbool.h>
#include <stddef.h>

enum {
	MAX_METADATA_MEBIBYTES = 64,
	RECORD_SEPARATOR = 0x1e, /* the first byte of each fragment of CTF 2 */
};

struct metadata_text {
	char *text; /* never NULL; the caller frees it */
	size_t length;
	bool is_ctf2;
	bool is_cut; /* the file was empty, or its end was dropped */
	bool is_too_large;
};

/* A file that cannot be read counts as empty. */
struct metadata_text metadata_text_read(const char *path);

/* Takes ownership of the bytes, which need room for a terminating NUL. */
struct metadata_text metadata_text_from_bytes(char *bytes, size_t size);

#endif
