/* SPDX-License-Identifier: MIT */
#include "tool/symbol/dwarf/function_name.h"

#include <dwarf.h>
#include <stdio.h>
#include <string.h>

#include "tool/symbol/demangle.h"

enum {
	MAX_ORIGINS = 16
};

static bool move_to_origin(Dwarf_Die *die)
{
	Dwarf_Attribute origin;
	uint8_t offset_size = 0;

	if (!dwarf_attr(die, DW_AT_abstract_origin, &origin) &&
	    !dwarf_attr(die, DW_AT_specification, &origin))
		return false;
	/* libdw looks for these in the wrong file, but not for GNU's form of the same. */
	if ((origin.form == DW_FORM_ref_sup4 || origin.form == DW_FORM_ref_sup8) &&
	    dwarf_diecu(die, &(Dwarf_Die){ 0 }, NULL, &offset_size)) {
		if (offset_size != (origin.form == DW_FORM_ref_sup4 ? 4 : 8))
			return false;
		origin.form = DW_FORM_GNU_ref_alt;
	}
	return dwarf_formref_die(&origin, die);
}

Dwarf_Attribute *function_attribute(Dwarf_Die *function, unsigned name, Dwarf_Attribute *ret)
{
	Dwarf_Die die = *function;

	for (int i = 0; i < MAX_ORIGINS; i++) {
		if (dwarf_attr(&die, name, ret))
			return ret;
		if (!move_to_origin(&die))
			break;
	}
	return NULL;
}

static const char *text_of(Dwarf_Die *function, unsigned name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(function_attribute(function, name, &attribute));
}

static const char *linkage_name(Dwarf_Die *function)
{
	return text_of(function, DW_AT_linkage_name) ?: text_of(function, DW_AT_MIPS_linkage_name);
}

const char *function_name(Dwarf_Die *function)
{
	const char *linkage = linkage_name(function);

	return linkage && is_mangled(linkage) ? linkage : text_of(function, DW_AT_name) ?: linkage;
}

/* Returns the suffix, if the symbol is the name plus a version or a suffix such as ".cold". */
static const char *after_name(const char *symbol, const char *name)
{
	size_t length = name ? strlen(name) : 0;

	return length && !strncmp(symbol, name, length) && strchr(".@", symbol[length])
		       ? symbol + length
		       : NULL;
}

static bool is_symbol_of(const char *symbol, const char *name, const char *linkage)
{
	char part[128];
	int length;

	if (after_name(symbol, linkage ?: name))
		return true;
	if (!name || linkage || !is_mangled(symbol))
		return false;
	/* C++ and Rust mangle each part of a name as its length and its letters. */
	name += *name == '~';
	length = (int) strcspn(name, "<");
	snprintf(part, sizeof(part), "%d%.*s", length, length, name);
	return strstr(symbol, part);
}

bool function_has_alias(Dwarf_Die *function, const struct aliases *aliases)
{
	const char *name = text_of(function, DW_AT_name), *linkage = linkage_name(function);

	vector_for_each(symbol, &aliases->names) {
		if (is_symbol_of(*symbol, name, linkage))
			return true;
	}
	return false;
}

/* True for the variants of a constructor, and for the versions of an exported function. */
static bool are_one_function(const char *symbol, const char *other)
{
	char *texts[] = { demangle(symbol, true), demangle(other, true) };
	bool are_same = !strcmp(texts[0], texts[1]);

	free(texts[0]);
	free(texts[1]);
	return are_same;
}

/* Fortran adds underscores to a name, numbers nested procedures, and calls every program MAIN__. */
static bool is_fortran_spelling(const char *symbol, const char *name)
{
	size_t length = strlen(name);
	const char *rest = symbol + length;

	return !strcmp(symbol, "MAIN__") ||
	       (!strncmp(symbol, name, length) &&
		(*rest == '_' ? !rest[strspn(rest, "_")]
			      : *rest == '.' && rest[1] >= '0' && rest[1] <= '9'));
}

const char *function_name_among(Dwarf_Die *function, const struct aliases *aliases)
{
	const char *name = text_of(function, DW_AT_name), *linkage = linkage_name(function);
	bool has_alias;
	const char *chosen = NULL;

	if (linkage && is_mangled(linkage))
		return linkage;
	has_alias = function_has_alias(function, aliases);
	vector_for_each(symbol, &aliases->names) {
		if (has_alias ? !is_symbol_of(*symbol, name, linkage)
			      : name && !is_mangled(*symbol))
			continue;
		if (chosen && !are_one_function(chosen, *symbol))
			return name ?: chosen;
		chosen = chosen ?: *symbol;
	}
	if (chosen && name && is_fortran_spelling(chosen, name))
		return name;
	return chosen ?: name ?: linkage;
}
