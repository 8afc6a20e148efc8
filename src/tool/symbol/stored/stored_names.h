/* SPDX-License-Identifier: MIT */
/*
 * Stores the names of a trace's frames as JSON, for a pack, and provides a namer that reads them.
 */
#ifndef TOOL_SYMBOL_STORED_STORED_NAMES_H
#define TOOL_SYMBOL_STORED_STORED_NAMES_H

#include "tool/model/stack_table.h"

/* The JSON for every frame in the table. The caller frees it. */
char *stored_names_spell(struct stack_table *stacks);

/*
 * The new namer falls back on other for addresses that are not stored. With prefers_files, it also
 * uses other for the modules that could not be read in full when they were stored.
 */
struct namer *stored_namer_create(struct namer *other, bool prefers_files);

/* Returns the other namer. */
struct namer *stored_namer_destroy(struct namer *namer);

/* A file that is not there adds nothing. Returns NULL, or a cause for the caller to free. */
char *stored_namer_load(struct namer *namer, const char *path);

#endif
