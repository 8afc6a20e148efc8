#include "tool/symbol/debug_info.h"

#include <dwarf.h>
#include <string.h>

#include "tool/util/hash_map.h"

enum {
	MAX_NESTING = 256
};

static void add_ranges(range_set *ranges, Dwarf_Die *die, uint64_t value)
{
	Dwarf_Addr base, start, end;

	for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
		/* Linkers leave the functions that they discard at address 0 or 1. */
		if (start > 1 && end > start)
			vector_push(ranges,
				    (struct range){ .start = start, .end = end, .value = value });
	}
}

void debug_info_init(struct debug_info *info, Dwarf *dwarf)
{
	Dwarf_CU *cursor = NULL;
	Dwarf_Die die, split;
	uint8_t type;

	*info = (struct debug_info){ 0 };
	while (dwarf && !dwarf_get_units(dwarf, cursor, &cursor, NULL, &type, &die, &split)) {
		if (type != DW_UT_compile && type != DW_UT_skeleton)
			continue;
		add_ranges(&info->ranges, &die, info->units.count);
		vector_push(&info->units,
			    (struct debug_unit){
				    .lines = die,
				    .root = type == DW_UT_skeleton && split.addr ? split : die });
	}
	ranges_sort(&info->ranges);
}

void debug_info_deinit(struct debug_info *info)
{
	vector_for_each(unit, &info->units) {
		vector_deinit(&unit->ranges);
		vector_deinit(&unit->functions);
	}
	vector_deinit(&info->units);
	vector_deinit(&info->ranges);
}

/* Functions sit in namespaces, in classes and, as lambdas do, in other functions. */
static void index_functions(struct debug_unit *unit, Dwarf_Die *parent, int depth)
{
	Dwarf_Die die;

	if (depth > MAX_NESTING || dwarf_child(parent, &die))
		return;
	do {
		int tag = dwarf_tag(&die);
		size_t count = unit->ranges.count;

		if (tag == DW_TAG_subprogram)
			add_ranges(&unit->ranges, &die, unit->functions.count);
		if (unit->ranges.count > count)
			vector_push(&unit->functions, die);
		if (tag != DW_TAG_inlined_subroutine && tag != DW_TAG_enumeration_type)
			index_functions(unit, &die, depth + 1);
	} while (!dwarf_siblingof(&die, &die));
}

static bool find_inner_scope(Dwarf_Die *scope, uint64_t address)
{
	Dwarf_Die die;

	if (dwarf_child(scope, &die))
		return false;
	do {
		if (dwarf_tag(&die) != DW_TAG_subprogram && dwarf_haspc(&die, address) > 0) {
			*scope = die;
			return true;
		}
	} while (!dwarf_siblingof(&die, &die));
	return false;
}

/* The real function, then those inlined at the address, outermost first. */
static die_list find_functions(struct debug_unit *unit, uint64_t address)
{
	const struct range *range;
	die_list chain = { 0 };
	Dwarf_Die scope;

	if (!unit->is_indexed) {
		unit->is_indexed = true;
		index_functions(unit, &unit->root, 0);
		ranges_sort(&unit->ranges);
	}
	range = ranges_find(&unit->ranges, address);
	if (!range || !unit->functions.items)
		return chain;
	scope = unit->functions.items[range->value];
	vector_push(&chain, scope);
	while (find_inner_scope(&scope, address)) {
		if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine)
			vector_push(&chain, scope);
	}
	return chain;
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name, Dwarf_Word fallback)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number;

	return dwarf_formudata(dwarf_attr(die, name, &attribute), &number) ? fallback : number;
}

/*
 * A mangled name says the most. Failing that, the symbol table has the name that callers use
 * (strdup, where the DWARF says __GI___strdup), and the scope of a static C++ function.
 */
static const char *name_of(Dwarf_Die *die, const char *symbol)
{
	const char *linkage =
		text_of(die, DW_AT_linkage_name) ?: text_of(die, DW_AT_MIPS_linkage_name);

	if (linkage && (!strncmp(linkage, "_Z", 2) || !strncmp(linkage, "_R", 2)))
		return linkage;
	return symbol ?: text_of(die, DW_AT_name) ?: linkage;
}

static void move_to_caller(struct debug_unit *unit, Dwarf_Die *inlined,
			   struct source_position *position)
{
	Dwarf_Files *files;
	size_t count;
	Dwarf_Word index = number_of(inlined, DW_AT_call_file, UINT64_MAX);

	position->line = number_of(inlined, DW_AT_call_line, 0);
	position->file = !dwarf_getsrcfiles(&unit->root, &files, &count) && index < count
				 ? dwarf_filesrc(files, index, NULL, NULL)
				 : NULL;
}

static void visit_with_full_path(struct debug_unit *unit, struct source_position position,
				 position_visitor *visit, void *data)
{
	const char *folder = text_of(&unit->lines, DW_AT_comp_dir);
	char *path = NULL;

	if (position.file && *position.file != '/' && folder && *folder == '/')
		position.file = path = xformat("%s/%s", folder, position.file);
	visit(data, &position);
	free(path);
}

void debug_info_describe(struct debug_info *info, uint64_t address, const char *symbol,
			 position_visitor *visit, void *data)
{
	const struct range *range = ranges_find(&info->ranges, address);
	struct source_position position = { .symbol = symbol };
	struct debug_unit *unit;
	Dwarf_Line *line;
	die_list chain;
	int number = 0;

	if (!range) {
		visit(data, &position);
		return;
	}
	unit = &info->units.items[range->value];
	line = dwarf_getsrc_die(&unit->lines, address);
	if (line && !dwarf_lineno(line, &number)) {
		position.file = dwarf_linesrc(line, NULL, NULL);
		position.line = number;
	}
	chain = find_functions(unit, address);
	for (size_t i = chain.count; i-- > 1;) {
		position.symbol = name_of(&chain.items[i], NULL);
		position.is_inlined = true;
		visit_with_full_path(unit, position, visit, data);
		move_to_caller(unit, &chain.items[i], &position);
	}
	position.symbol = chain.count ? name_of(&chain.items[0], symbol) : symbol;
	position.is_inlined = false;
	visit_with_full_path(unit, position, visit, data);
	vector_deinit(&chain);
}

struct function_search {
	bool (*matches)(void *data, const char *symbol);
	void *data;
	struct hash_map tried; /* by the address of the name */
};

static bool is_match(struct function_search *search, Dwarf_Die *die)
{
	int tag = dwarf_tag(die);
	const char *name;

	if ((tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine) ||
	    (!dwarf_hasattr(die, DW_AT_low_pc) && !dwarf_hasattr(die, DW_AT_ranges)))
		return false;
	name = name_of(die, NULL);
	return name && !(*hash_map_slot(&search->tried, (uintptr_t) name))++ &&
	       search->matches(search->data, name);
}

static bool holds_match(struct function_search *search, Dwarf_Die *parent, int depth)
{
	Dwarf_Die die;

	if (depth > MAX_NESTING || dwarf_child(parent, &die))
		return false;
	do {
		if (is_match(search, &die) || holds_match(search, &die, depth + 1))
			return true;
	} while (!dwarf_siblingof(&die, &die));
	return false;
}

bool debug_info_has_function(struct debug_info *info,
			     bool (*matches)(void *data, const char *symbol), void *data)
{
	struct function_search search = { .matches = matches, .data = data };
	bool is_found = false;

	for (size_t i = 0; i < info->units.count && !is_found; i++)
		is_found = holds_match(&search, &info->units.items[i].root, 0);
	hash_map_deinit(&search.tried);
	return is_found;
}
