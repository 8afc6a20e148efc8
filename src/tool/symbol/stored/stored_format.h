/* SPDX-License-Identifier: MIT */
/* The shape of the stored names, which doc/trace-format.md describes. */
#ifndef TOOL_SYMBOL_STORED_STORED_FORMAT_H
#define TOOL_SYMBOL_STORED_STORED_FORMAT_H

#include "tool/model/module.h"

enum {
	STORED_NAMES_VERSION = 1
};

/* The items of an address's array, and of each of its positions'. */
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
