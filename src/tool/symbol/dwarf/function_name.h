/* SPDX-License-Identifier: MIT */
/* Chooses the name of a function that DWARF describes. */
#ifndef TOOL_SYMBOL_DWARF_FUNCTION_NAME_H
#define TOOL_SYMBOL_DWARF_FUNCTION_NAME_H

#include "tool/symbol/symbol_index.h"

/* Looks for an attribute in the DIE, and then through its abstract origin or specification. */
Dwarf_Attribute *function_attribute(Dwarf_Die *function, unsigned name, Dwarf_Attribute *ret);

/* A mangled name, which says the most, or else the one in the source. NULL if it has neither. */
const char *function_name(Dwarf_Die *function);

/* Whether one of the symbols is this function's. */
bool function_has_alias(Dwarf_Die *function, const struct aliases *aliases);

/*
 * The best name for a function that is not inlined. Its symbol may say more than DWARF, such as the
 * scope of a static C++ function. The symbol of another function that was folded into it is never
 * used.
 */
const char *function_name_among(Dwarf_Die *function, const struct aliases *aliases);

#endif
