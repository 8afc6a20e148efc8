/* SPDX-License-Identifier: MIT */
/*
 * Reads traces with libbabeltrace2. This handles the traces that our direct reader does not accept,
 * and the tests compare the two readers.
 */
#ifndef TOOL_READ_CTF_LIBRARY_READER_H
#define TOOL_READ_CTF_LIBRARY_READER_H

#include "tool/read/decode/source_event.h"
#include "tool/read/decode/trace_groups.h"

#define MISSING_CTF_PLUGIN \
	"libbabeltrace2's CTF plugin is missing. Install the package babeltrace2."

struct bt_plugin;

/* Returns libbabeltrace2's plugin for CTF, which stays loaded, or NULL if it is not installed. */
const struct bt_plugin *library_ctf_plugin(void);

bool library_reader_is_installed(void);
bool library_reader_knows_ctf2(void);

/*
 * Returns NULL on success. If nothing could be read, returns the library's reason, for the caller
 * to free.
 */
char *library_reader_run(const trace_groups *groups, const struct source_listener *listener,
			 struct trace_health *health);

#endif
