/* SPDX-License-Identifier: MIT */
/* The layout of a pack's .names.json, which doc/trace-format.md describes. */
#ifndef TOOL_SYMBOL_STORED_STORED_FORMAT_H
#define TOOL_SYMBOL_STORED_STORED_FORMAT_H

#include "tool/model/module.h"

enum {
	STORED_NAMES_VERSION = 1
};

/* The indexes in the JSON array of an address, and in that of a source position. */
enum {
	STORED_ADDRESS,
	STORED_SYMBOL,
	STORED_IMPORT,
	STORED_POSITIONS
};
enum {
	POSITION_SYMBOL,
	POSITION_FILE,
	POSITION_LINE,
	POSITION_IS_INLINED
};

static const char *const stored_troubles[] = {
	[MODULE_FINE] = "none",
	[MODULE_MISSING] = "missing",
	[MODULE_OTHER_BUILD] = "other-build",
	[MODULE_MODIFIED] = "modified",
	[MODULE_STRIPPED] = "stripped",
};

#endif
