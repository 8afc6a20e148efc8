/* SPDX-License-Identifier: MIT */
/*
 * Formats a stack for the names and modules forms. Each frame's "label" is a function name such as
 * "parse_header", or an offset in a module such as "libssl.so.3+0x3f2a1".
 */
#ifndef STACK_NAMES_LABELS_H
#define STACK_NAMES_LABELS_H

#include "common/system/system.h"
#include "stack/unwind/walk.h"

struct label_request {
	const struct walk *walk; /* the walk that found the frames */
	const uintptr_t *frames;
	unsigned count;
	bool wants_functions;
	struct scratch *path_buffer; /* its small size is MODULE_PATH_SIZE */
	unsigned first;		     /* the index of frames[0] in the walk */
	/* Output: a temporary failure degraded a label, so the caller must not cache the text. */
	bool is_provisional;
};

/*
 * Writes the labels from *out up to at most end, and advances *out past them. The output follows
 * the conventions of common/format/encode.h. Returns how many frames fitted.
 */
unsigned labels_write(struct label_request *request, char **out, const char *end);

#endif
