/* SPDX-License-Identifier: MIT */
/*
 * A unit's line table, with its sequences kept apart. libdw merges them, which mixes the lines of
 * code that the linker dropped or folded into those of the code that is there.
 */
#ifndef TOOL_SYMBOL_DWARF_LINE_TABLE_H
#define TOOL_SYMBOL_DWARF_LINE_TABLE_H

#include "tool/symbol/dwarf/dwarf_sections.h"
#include "tool/symbol/ranges.h"

struct line_row {
	uint64_t address;
	uint32_t file, line;
};

struct line_file {
	const char *name;
	uint64_t directory;
	char *path; /* made when first asked for */
};

typedef VECTOR(struct line_file) line_file_list;

/* A zeroed struct is an empty table. */
struct line_table {
	const char *build_directory; /* or NULL */
	line_file_list directories, files;
	VECTOR(struct line_row) rows;
	range_set sequences; /* the values are the first row << 32 | the number of rows */
};

/* Keeps the sequences that start in the code. Returns false if the table is damaged. */
bool line_table_read(struct line_table *table, const struct dwarf_sections *sections,
		     uint64_t offset, const char *build_directory, const range_set *code);
void line_table_deinit(struct line_table *table);

/* NULL if there is no such file. */
const char *line_table_path(struct line_table *table, uint64_t file);

/* Where a function's code starts, and where its source does. */
struct function_start {
	uint64_t address;
	const char *path; /* or NULL */
	uint64_t line;
};

/*
 * Finds the row for an address. Functions that the linker folded each have their own rows for it,
 * and function chooses among them. If function is NULL and there are several, returns NULL.
 */
const struct line_row *line_table_find(struct line_table *table, uint64_t address,
				       const struct function_start *function);

#endif
