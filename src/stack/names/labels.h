/* SPDX-License-Identifier: MIT */
/* Writes a stack's frames as function names, or as offsets in modules. */
#ifndef STACK_NAMES_LABELS_H
#define STACK_NAMES_LABELS_H

#include "common/system/system.h"
#include "stack/unwind/walk.h"

struct label_request {
	const struct walk *walk; /* that found the frames */
	const uintptr_t *frames;
	unsigned count;
	bool wants_functions;
	struct scratch *path_buffer; /* its small size is MODULE_PATH_SIZE */
	unsigned first;		     /* the index of frames[0] in the walk */
	bool is_provisional; /* set if a word may be better next time, so that none must be kept */
};

/*
 * Writes words as common/format/encode.h does, from *out up to at most end, and moves *out past
 * them. Returns how many frames there was room for.
 */
unsigned labels_write(struct label_request *request, char **out, const char *end);

#endif
