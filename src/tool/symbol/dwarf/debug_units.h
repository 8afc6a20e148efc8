/* SPDX-License-Identifier: MIT */
/* A module's compilation units and their functions, by address. Each is read when needed. */
#ifndef TOOL_SYMBOL_DWARF_DEBUG_UNITS_H
#define TOOL_SYMBOL_DWARF_DEBUG_UNITS_H

#include "tool/symbol/dwarf/early_sections.h"
#include "tool/symbol/dwarf/line_table.h"
#include "tool/symbol/dwarf/split_dwarf.h"

typedef VECTOR(Dwarf_Die) die_list;

struct debug_unit {
	Dwarf_Die root;
	Dwarf_Addr base; /* of a split unit's range lists: its skeleton's address */
	struct line_table lines;
	die_list functions;
	range_set ranges; /* the values index functions */
};

struct unit_head {
	Dwarf_Die die;		 /* the skeleton, if the unit is split */
	struct debug_unit *unit; /* NULL until it is read */
};

struct debug_units {
	struct module_files *files;
	struct elf_info *supplement_file;
	struct dwarf_sections sections, supplement_sections;
	Dwarf *dwarf, *supplement;
	struct split_dwarf split;
	range_set code; /* the executable sections; functions that the linker dropped lie outside */
	VECTOR(struct unit_head) heads;
	range_set ranges; /* the values index heads */
};

/* What cannot be read is left out, and noted in the module's debug_flaw. */
void debug_units_init(struct debug_units *units, struct module_files *files,
		      struct early_sections *early);
void debug_units_deinit(struct debug_units *units);

struct debug_unit *debug_units_read(struct debug_units *units, size_t index);

/* Whether a function's or a block's code covers the address. */
bool debug_unit_covers(const struct debug_unit *unit, Dwarf_Die *scope, uint64_t address);

/* Visits what is below a DIE, until visit returns true. Returns whether it did. */
bool die_find_below(Dwarf_Die *parent, bool (*visit)(Dwarf_Die *die, void *data), void *data);

#endif
