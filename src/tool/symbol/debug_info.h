/*
 * Files, lines and inlined functions from DWARF. libdw's own lookups walk a whole unit for each
 * address, and need .debug_aranges, which clang leaves out; so this indexes what it visits.
 */
#ifndef TOOL_SYMBOL_DEBUG_INFO_H
#define TOOL_SYMBOL_DEBUG_INFO_H

#include <elfutils/libdw.h>

#include "tool/model/module.h"
#include "tool/symbol/ranges.h"

typedef VECTOR(Dwarf_Die) die_list;

struct debug_unit {
	Dwarf_Die lines; /* the skeleton, if the unit is split */
	Dwarf_Die root;
	bool is_indexed;
	range_set ranges; /* the values index functions */
	die_list functions;
};

struct debug_info {
	VECTOR(struct debug_unit) units;
	range_set ranges; /* the values index units */
};

/* Dwarf may be NULL. */
void debug_info_init(struct debug_info *info, Dwarf *dwarf);
void debug_info_deinit(struct debug_info *info);

/* Visits at least one position, innermost first. The symbol table's name may be NULL. */
void debug_info_describe(struct debug_info *info, uint64_t address, const char *symbol,
			 position_visitor *visit, void *data);

/* Whether a function that has code, inlined or not, matches. Reads every unit if none does. */
bool debug_info_has_function(struct debug_info *info,
			     bool (*matches)(void *data, const char *symbol), void *data);

#endif
