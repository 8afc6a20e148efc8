/* SPDX-License-Identifier: MIT */
/* Finds the units that -gsplit-dwarf leaves in .dwo files, in objects, or in a .dwp package. */
#ifndef TOOL_SYMBOL_DWARF_SPLIT_DWARF_H
#define TOOL_SYMBOL_DWARF_SPLIT_DWARF_H

#include "tool/symbol/dwarf/dwarf_sections.h"
#include "tool/symbol/file_finder.h"

struct split_file {
	struct elf_info *file;
	struct dwarf_sections sections;
};

/* A zeroed struct is empty. */
struct split_dwarf {
	VECTOR(struct split_file) packages, objects;
	VECTOR(Dwarf *) units;
};

/* What a skeleton unit records about its split unit. */
struct skeleton {
	uint64_t id;
	const char *file_name;
	const char *build_directory; /* or NULL */
	/* Its parts of the module's .debug_addr and .debug_ranges. */
	struct cursor addresses, ranges;
};

/* If no file has the unit, sets the module's debug_flaw and returns false. */
bool split_dwarf_find(struct split_dwarf *split, struct module_files *files,
		      const struct skeleton *skeleton, Dwarf_Die *ret);
void split_dwarf_deinit(struct split_dwarf *split);

#endif
