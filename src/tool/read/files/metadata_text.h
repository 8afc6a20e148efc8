/* SPDX-License-Identifier: MIT */
/* Extracts the text of a metadata file from its packets, and drops a truncated last declaration. */
#ifndef TOOL_READ_FILES_METADATA_TEXT_H
#define TOOL_READ_FILES_METADATA_TEXT_H

#include <stdbool.h>
#include <stddef.h>

enum {
	MAX_METADATA_MEBIBYTES = 64,
	RECORD_SEPARATOR = 0x1e, /* CTF 2 begins each fragment with it */
};

struct metadata_text {
	char *text; /* never NULL; the caller frees it */
	size_t length;
	bool is_ctf2;
	bool is_cut; /* something was left out, or there was nothing */
	bool is_too_large;
};

/* A file that cannot be read counts as empty. */
struct metadata_text metadata_text_read(const char *path);

/* Takes ownership of the bytes, which need room for a terminating NUL. */
struct metadata_text metadata_text_from_bytes(char *bytes, size_t size);

#endif
