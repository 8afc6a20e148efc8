/* SPDX-License-Identifier: MIT */
/* Fetches files from the debuginfod servers in $DEBUGINFOD_URLS, until those prove too slow. */
#ifndef TOOL_SYMBOL_SYMBOL_SERVER_H
#define TOOL_SYMBOL_SYMBOL_SERVER_H

#include "tool/model/module.h"

/* Set note_wait, and zero the rest. */
struct symbol_server {
	void (*note_wait)(const struct module *module); /* or NULL */
	bool is_started;
	struct server_client *client; /* NULL if there is nobody to ask */
	char *failure;		      /* the first failure's text */
};

void symbol_server_deinit(struct symbol_server *server);

/*
 * Returns the path of the debug file or the executable in debuginfod's cache, for the caller to
 * free; or NULL. The first failure is stored in the module's server_failure.
 */
char *symbol_server_fetch(struct symbol_server *server, struct module *module, const char *build_id,
			  bool wants_debug_file);

#endif
