/* SPDX-License-Identifier: MIT */
/* What a namer has said of a trace's addresses, as JSON, and a namer that says it again. */
#ifndef TOOL_SYMBOL_STORED_STORED_NAMES_H
#define TOOL_SYMBOL_STORED_STORED_NAMES_H

#include "tool/model/stack_table.h"

/* Of every frame in the table. The caller frees it. */
char *stored_names_spell(struct stack_table *stacks);

/*
 * It asks the other namer for what it has not been given. With prefers_files, also for the modules
 * that could not be read in full when they were stored.
 */
struct namer *stored_namer_create(struct namer *other, bool prefers_files);

/* Returns the other namer. */
struct namer *stored_namer_destroy(struct namer *namer);

/* A file that is not there adds nothing. Returns NULL, or a cause for the caller to free. */
char *stored_namer_load(struct namer *namer, const char *path);

#endif
