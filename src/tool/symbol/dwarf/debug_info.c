/* SPDX-License-Identifier: MIT */
#include "tool/symbol/dwarf/debug_info.h"

#include <dwarf.h>

#include "tool/base/util/hash_map.h"
#include "tool/symbol/demangle.h"
#include "tool/symbol/dwarf/debug_units.h"
#include "tool/symbol/dwarf/function_name.h"

struct debug_info {
	struct debug_units units;
};

struct debug_info *debug_info_create(struct module_files *files, struct early_sections *early)
{
	struct debug_info *info = xcalloc(1, sizeof(*info));

	debug_units_init(&info->units, files, early);
	if (info->units.heads.count)
		return info;
	debug_info_destroy(info);
	return NULL;
}

void debug_info_destroy(struct debug_info *info)
{
	if (info)
		debug_units_deinit(&info->units);
	free(info);
}

/* How well a function agrees with the symbols at an address that it claims. */
enum fit {
	FIT_NONE,
	FIT_COVERS,
	FIT_STARTS_THERE,
	FIT_IS_NAMED,
};

struct found_function {
	enum fit fit;
	struct debug_unit *unit;
	Dwarf_Die die;
	uint64_t start;
};

static enum fit fit_of(Dwarf_Die *function, uint64_t start, const struct aliases *aliases)
{
	if (aliases->names.count && start != aliases->start)
		return FIT_COVERS;
	return !aliases->names.count || is_mangled(function_name(function) ?: "") ||
			       function_has_alias(function, aliases)
		       ? FIT_IS_NAMED
		       : FIT_STARTS_THERE;
}

/*
 * Several functions cover an address if the linker folded them, or gold kept a dropped one's range.
 */
static struct found_function find_function(struct debug_units *units, uint64_t address,
					   const struct aliases *aliases)
{
	struct found_function best = { 0 };

	for (const struct range *claim = ranges_find(&units->ranges, address); claim;
	     claim = ranges_find_next(&units->ranges, claim, address)) {
		struct debug_unit *unit = debug_units_read(units, claim->value);

		best.unit = best.unit ?: unit;
		for (const struct range *range = ranges_find(&unit->ranges, address); range;
		     range = ranges_find_next(&unit->ranges, range, address)) {
			Dwarf_Die *die = &unit->functions.items[range->value];
			enum fit fit = fit_of(die, range->start, aliases);

			if (fit > best.fit)
				best = (struct found_function){ fit, unit, *die, range->start };
			if (fit == FIT_IS_NAMED)
				return best;
		}
	}
	return best;
}

static Dwarf_Word number_or(Dwarf_Attribute *attribute, Dwarf_Word fallback)
{
	Dwarf_Word number;

	return dwarf_formudata(attribute, &number) ? fallback : number;
}

static const struct line_row *find_row(struct found_function *function, uint64_t address,
				       const struct aliases *aliases)
{
	struct line_table *lines = &function->unit->lines;
	struct function_start start = { .address = function->start };
	const struct line_row *row;
	Dwarf_Attribute attribute;

	if (!function->fit) {
		/* A copy that gcc's -fipa-icf makes may have no rows, and follow another's last. */
		row = line_table_find(lines, address, NULL);
		return row && row->address >= aliases->start ? row : NULL;
	}
	start.line = number_or(function_attribute(&function->die, DW_AT_decl_line, &attribute), 0);
	if (function_attribute(&function->die, DW_AT_decl_file, &attribute) &&
	    attribute.cu == function->die.cu)
		start.path = line_table_path(lines, number_or(&attribute, UINT64_MAX));
	return line_table_find(lines, address, &start);
}

static bool move_to_inner_scope(const struct debug_unit *unit, Dwarf_Die *scope, uint64_t address)
{
	Dwarf_Die die;

	if (dwarf_child(scope, &die))
		return false;
	do {
		if (dwarf_tag(&die) != DW_TAG_subprogram &&
		    (dwarf_hasattr(&die, DW_AT_low_pc) || dwarf_hasattr(&die, DW_AT_ranges)) &&
		    debug_unit_covers(unit, &die, address)) {
			*scope = die;
			return true;
		}
	} while (!dwarf_siblingof(&die, &die));
	return false;
}

/* Leaves the position at the outermost call. */
static void visit_inlined(struct found_function *function, uint64_t address,
			  struct source_position *position, position_visitor *visit, void *data)
{
	Dwarf_Die scope = function->die;
	Dwarf_Attribute attribute;
	die_list calls = { 0 };

	while (move_to_inner_scope(function->unit, &scope, address)) {
		if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine)
			vector_push(&calls, scope);
	}
	while (calls.count) {
		Dwarf_Die *call = &calls.items[--calls.count];

		visit(data, &(struct source_position){ function_name(call), position->file,
						       position->line, true });
		position->line = number_or(dwarf_attr(call, DW_AT_call_line, &attribute), 0);
		position->file = line_table_path(
			&function->unit->lines,
			number_or(dwarf_attr(call, DW_AT_call_file, &attribute), UINT64_MAX));
	}
	vector_deinit(&calls);
}

/* glibc's source has private names (__GI___strdup) for what callers know by a symbol (strdup). */
static bool goes_by_symbol(const struct debug_info *info, Dwarf_Die *function)
{
	return info->units.files->module->role != MODULE_OF_PROGRAM &&
	       !is_mangled(function_name(function) ?: "");
}

void debug_info_describe(struct debug_info *info, uint64_t address, const struct aliases *aliases,
			 position_visitor *visit, void *data)
{
	struct found_function function = find_function(&info->units, address, aliases);
	const struct line_row *row = function.unit ? find_row(&function, address, aliases) : NULL;
	struct source_position position = { .symbol = aliases->names.count ? aliases->names.items[0]
									   : NULL };

	if (row) {
		position.file = line_table_path(&function.unit->lines, row->file);
		position.line = row->line;
	}
	if (function.fit) {
		visit_inlined(&function, address, &position, visit, data);
		if (!position.symbol || !goes_by_symbol(info, &function.die))
			position.symbol = function_name_among(&function.die, aliases);
	}
	visit(data, &position);
}

struct name_search {
	bool (*matches)(void *data, const char *symbol);
	void *data;
	struct hash_map tried; /* by the address of the name */
};

static bool is_match(Dwarf_Die *die, void *data)
{
	struct name_search *search = data;
	const char *name = function_name(die);

	return name && !(*hash_map_slot(&search->tried, (uintptr_t) name))++ &&
	       search->matches(search->data, name);
}

static bool is_inlined_match(Dwarf_Die *die, void *search)
{
	return dwarf_tag(die) == DW_TAG_inlined_subroutine && is_match(die, search);
}

bool debug_info_has_function(struct debug_info *info,
			     bool (*matches)(void *data, const char *symbol), void *data)
{
	struct name_search search = { .matches = matches, .data = data };
	bool is_found = false;

	for (size_t i = 0; i < info->units.heads.count && !is_found; i++) {
		struct debug_unit *unit = debug_units_read(&info->units, i);

		vector_for_each(function, &unit->functions)
			is_found = is_found || is_match(function, &search) ||
				   die_find_below(function, is_inlined_match, &search);
	}
	hash_map_deinit(&search.tried);
	return is_found;
}
