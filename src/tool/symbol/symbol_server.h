/* SPDX-License-Identifier: MIT */
/* Asks the debuginfod servers of $DEBUGINFOD_URLS for files, until they have kept us too long. */
#ifndef TOOL_SYMBOL_SYMBOL_SERVER_H
#define TOOL_SYMBOL_SYMBOL_SERVER_H

#include "tool/model/module.h"

/* Set note_wait, and zero the rest. */
struct symbol_server {
	void (*note_wait)(const struct module *module); /* or NULL */
	bool is_started;
	struct server_client *client; /* NULL if there is nobody to ask */
	char *failure;		      /* the first */
};

void symbol_server_deinit(struct symbol_server *server);

/*
 * The path of a debug file or of the file itself in the local cache, for the caller to free; or
 * NULL. The module that it is wanted for is told of the servers' first failure.
 */
char *symbol_server_fetch(struct symbol_server *server, struct module *module, const char *build_id,
			  bool wants_debug_file);

#endif
