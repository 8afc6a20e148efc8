/* SPDX-License-Identifier: MIT */
/*
 * Files, lines and inlined functions from DWARF. libdw's own lookups walk a whole unit for each
 * address, and need .debug_aranges, which clang leaves out; so this indexes what it visits.
 */
#ifndef TOOL_SYMBOL_DWARF_DEBUG_INFO_H
#define TOOL_SYMBOL_DWARF_DEBUG_INFO_H

#include "tool/symbol/dwarf/early_sections.h"
#include "tool/symbol/symbol_index.h"

/* NULL if the module has none that can be read. The files must outlive it. */
struct debug_info *debug_info_create(struct module_files *files, struct early_sections *early);
void debug_info_destroy(struct debug_info *info);

/* Visits at least one position, innermost first. The aliases are the symbols at the address. */
void debug_info_describe(struct debug_info *info, uint64_t address, const struct aliases *aliases,
			 position_visitor *visit, void *data);

/* Whether a function that has code, inlined or not, matches. Reads every unit if none does. */
bool debug_info_has_function(struct debug_info *info,
			     bool (*matches)(void *data, const char *symbol), void *data);

#endif
