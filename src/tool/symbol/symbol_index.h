/* SPDX-License-Identifier: MIT */
/* A module's functions by address, from the best symbol tables that its files have. */
#ifndef TOOL_SYMBOL_SYMBOL_INDEX_H
#define TOOL_SYMBOL_SYMBOL_INDEX_H

#include <elfutils/libdwfl.h>

#include "tool/symbol/file_finder.h"
#include "tool/symbol/ranges.h"

struct indexed_symbol {
	const char *name;
	bool is_exported;
};

/* A zeroed struct is an empty index. */
struct symbol_index {
	VECTOR(struct indexed_symbol) symbols;
	range_set ranges; /* the values index symbols */

	/* These own the names that do not point into the module's files. */
	void *mini_bytes;
	Elf *mini_elf;
	Dwfl *dwfl;
};

/* The names of one piece of code: those of one function, or of several that were folded. */
struct aliases {
	uint64_t start;
	VECTOR(const char *) names; /* the one that people know comes first */
};

void symbol_index_init(struct symbol_index *index, struct module_files *files);
void symbol_index_deinit(struct symbol_index *index);

/* Replaces what aliases held, with no names if no symbol covers the address. */
void symbol_index_find(const struct symbol_index *index, uint64_t address, struct aliases *aliases);

#endif
