/* SPDX-License-Identifier: MIT */
#include "tool/symbol/dwarf/debug_units.h"

#include <dwarf.h>
#include <gelf.h>

enum {
	MAX_NESTING = 256
};

static void note_unreadable(struct debug_units *units, const struct elf_info *file,
			    const char *cause)
{
	module_files_note_flaw(
		units->files,
		"the debug information in %s cannot be read: %s. Build or install it again",
		file->path, cause);
}

static Dwarf *open_dwarf(struct debug_units *units, const struct elf_info *file,
			 struct early_sections *early, struct dwarf_sections *sections)
{
	const char *failure = early_sections_take(early, file->elf, sections);
	Dwarf *dwarf = failure ? NULL : dwarf_sections_begin(sections);

	if (!dwarf)
		note_unreadable(units, file, failure ?: dwarf_errmsg(-1));
	return dwarf;
}

static void index_code(range_set *code, Elf *elf)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header)) {
		if (header.sh_flags & SHF_EXECINSTR && header.sh_addr)
			vector_push(code, (struct range){ .start = header.sh_addr,
							  .end = header.sh_addr + header.sh_size });
	}
	ranges_sort(code);
}

/* Set next to 0 at first. */
struct range_reader {
	ptrdiff_t next;
	Dwarf_Addr base, start, end;
};

static bool read_range(struct range_reader *reader, Dwarf_Die *die, Dwarf_Addr unit_base)
{
	bool is_first = !reader->next;

	reader->next = dwarf_ranges(die, reader->next, &reader->base, &reader->start, &reader->end);
	/* Only for its first entry does libdw set a list's base. */
	if (unit_base && is_first && !reader->base && dwarf_hasattr(die, DW_AT_ranges)) {
		reader->base = unit_base;
		reader->start += unit_base;
		reader->end += unit_base;
	}
	return reader->next > 0;
}

static bool add_ranges(struct debug_units *units, range_set *ranges, Dwarf_Die *die,
		       Dwarf_Addr unit_base, uint64_t value)
{
	struct range_reader reader = { 0 };
	size_t count = ranges->count;

	while (read_range(&reader, die, unit_base)) {
		if (reader.end > reader.start && ranges_find(&units->code, reader.start))
			vector_push(ranges, (struct range){ .start = reader.start,
							    .end = reader.end,
							    .value = value });
	}
	return ranges->count > count;
}

bool debug_unit_covers(const struct debug_unit *unit, Dwarf_Die *scope, uint64_t address)
{
	struct range_reader reader = { 0 };

	while (read_range(&reader, scope, unit->base)) {
		if (address >= reader.start && address < reader.end)
			return true;
	}
	return false;
}

static void index_units(struct debug_units *units)
{
	Dwarf_CU *cursor = NULL;
	Dwarf_Die die;
	uint8_t type;
	int result;

	while (!(result =
			 dwarf_get_units(units->dwarf, cursor, &cursor, NULL, &type, &die, NULL))) {
		if (!die.addr || dwarf_tag(&die) == DW_TAG_invalid)
			note_unreadable(units, units->files->debug,
					"a unit is damaged, or of an unknown version");
		else if (add_ranges(units, &units->ranges, &die, 0, units->heads.count))
			vector_push(&units->heads, (struct unit_head){ .die = die });
	}
	if (result < 0)
		note_unreadable(units, units->files->debug, dwarf_errmsg(-1));
	ranges_sort(&units->ranges);
}

void debug_units_init(struct debug_units *units, struct module_files *files,
		      struct early_sections *early)
{
	const struct elf_info *file = module_files_find_debug(files);

	*units = (struct debug_units){ .files = files };
	if (!file || !file->has_debug_info)
		return;
	units->dwarf = open_dwarf(units, file, early, &units->sections);
	if (!units->dwarf)
		return;
	units->supplement_file = module_files_find_supplement(files);
	if (units->supplement_file)
		units->supplement =
			open_dwarf(units, units->supplement_file, &(struct early_sections){ 0 },
				   &units->supplement_sections);
	if (units->supplement)
		dwarf_setalt(units->dwarf, units->supplement);
	index_code(&units->code, file->elf);
	index_units(units);
}

void debug_units_deinit(struct debug_units *units)
{
	vector_for_each(head, &units->heads) {
		if (!head->unit)
			continue;
		line_table_deinit(&head->unit->lines);
		vector_deinit(&head->unit->functions);
		vector_deinit(&head->unit->ranges);
		free(head->unit);
	}
	vector_deinit(&units->heads);
	vector_deinit(&units->ranges);
	vector_deinit(&units->code);
	split_dwarf_deinit(&units->split);
	dwarf_sections_end(units->dwarf);
	dwarf_sections_end(units->supplement);
	dwarf_sections_deinit(&units->sections);
	dwarf_sections_deinit(&units->supplement_sections);
	elf_info_destroy(units->supplement_file);
}

static bool find_below(Dwarf_Die *parent, bool (*visit)(Dwarf_Die *die, void *data), void *data,
		       int depth)
{
	Dwarf_Die die;

	if (depth > MAX_NESTING || dwarf_child(parent, &die))
		return false;
	do {
		if (visit(&die, data) || find_below(&die, visit, data, depth + 1))
			return true;
	} while (!dwarf_siblingof(&die, &die));
	return false;
}

bool die_find_below(Dwarf_Die *parent, bool (*visit)(Dwarf_Die *die, void *data), void *data)
{
	return find_below(parent, visit, data, 0);
}

struct unit_reading {
	struct debug_units *units;
	struct debug_unit *unit;
};

/* Functions sit in namespaces, in classes and, as lambdas do, in other functions. */
static bool add_function(Dwarf_Die *die, void *data)
{
	struct unit_reading *reading = data;
	struct debug_unit *unit = reading->unit;

	if (dwarf_tag(die) == DW_TAG_subprogram &&
	    (dwarf_hasattr(die, DW_AT_low_pc) || dwarf_hasattr(die, DW_AT_ranges)) &&
	    add_ranges(reading->units, &unit->ranges, die, unit->base, unit->functions.count))
		vector_push(&unit->functions, *die);
	return false;
}

static Dwarf_Attribute *either_attribute(Dwarf_Die *die, unsigned name, unsigned gnu_name,
					 Dwarf_Attribute *ret)
{
	return dwarf_attr(die, name, ret) ?: dwarf_attr(die, gnu_name, ret);
}

static struct cursor own_part(const struct debug_units *units, enum dwarf_section which,
			      Dwarf_Attribute *base)
{
	Dwarf_Word offset = 0;

	return dwarf_sections_from(&units->sections, which,
				   dwarf_formudata(base, &offset) ? 0 : offset);
}

/* If the split unit is missing, the skeleton still has the lines, and maybe inlined functions. */
static void join_split_unit(struct debug_units *units, struct debug_unit *unit,
			    const char *build_directory)
{
	Dwarf_Die head = unit->root;
	Dwarf_Attribute attribute;
	struct skeleton skeleton = { .build_directory = build_directory };

	skeleton.file_name = dwarf_formstring(
		either_attribute(&head, DW_AT_dwo_name, DW_AT_GNU_dwo_name, &attribute));
	if (!skeleton.file_name ||
	    dwarf_cu_info(head.cu, NULL, NULL, NULL, NULL, &skeleton.id, NULL, NULL))
		return;
	skeleton.addresses =
		own_part(units, SECTION_ADDR,
			 either_attribute(&head, DW_AT_addr_base, DW_AT_GNU_addr_base, &attribute));
	skeleton.ranges = own_part(units, SECTION_RANGES,
				   dwarf_attr(&head, DW_AT_GNU_ranges_base, &attribute));
	if (split_dwarf_find(&units->split, units->files, &skeleton, &unit->root))
		dwarf_formaddr(dwarf_attr(&head, DW_AT_low_pc, &attribute), &unit->base);
}

struct debug_unit *debug_units_read(struct debug_units *units, size_t index)
{
	struct unit_head *head = &units->heads.items[index];
	struct debug_unit *unit = head->unit;
	Dwarf_Attribute attribute;
	const char *build_directory;
	Dwarf_Word offset;

	if (unit)
		return unit;
	head->unit = unit = xcalloc(1, sizeof(*unit));
	unit->root = head->die;
	build_directory = dwarf_formstring(dwarf_attr(&head->die, DW_AT_comp_dir, &attribute));
	if (dwarf_attr(&head->die, DW_AT_stmt_list, &attribute) &&
	    (dwarf_formudata(&attribute, &offset) ||
	     !line_table_read(&unit->lines, &units->sections, offset, build_directory,
			      &units->code)))
		note_unreadable(units, units->files->debug, "a line table is damaged or missing");
	join_split_unit(units, unit, build_directory);
	die_find_below(&unit->root, add_function, &(struct unit_reading){ units, unit });
	ranges_sort(&unit->ranges);
	return unit;
}
