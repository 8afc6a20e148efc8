/* SPDX-License-Identifier: MIT */
/* What to call a function that DWARF describes. */
#ifndef TOOL_SYMBOL_DWARF_FUNCTION_NAME_H
#define TOOL_SYMBOL_DWARF_FUNCTION_NAME_H

#include "tool/symbol/symbol_index.h"

/* The function's own attribute, or that of what it is an instance or the definition of. */
Dwarf_Attribute *function_attribute(Dwarf_Die *function, unsigned name, Dwarf_Attribute *ret);

/* A mangled name, which says the most, or else the one in the source. NULL if it has neither. */
const char *function_name(Dwarf_Die *function);

/* Whether one of the symbols is this function's. */
bool function_has_alias(Dwarf_Die *function, const struct aliases *aliases);

/*
 * For a function that is not inlined, whose symbol may say more: the scope of a static C++
 * function, say. Never the symbol of another function that was folded into this one.
 */
const char *function_name_among(Dwarf_Die *function, const struct aliases *aliases);

#endif
