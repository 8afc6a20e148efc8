/* SPDX-License-Identifier: MIT */
#include "tool/symbol/dwarf/split_dwarf.h"

#include <dwarf.h>

struct unit_search {
	struct split_dwarf *split;
	const struct skeleton *skeleton;
	Dwarf_Die unit;
	struct dwarf_sections sections; /* of the file that has it */
	const char *failure;		/* of the last file that could not be read */
};

/* The index of a package: section 7.3.5.3 of DWARF 5, and GNU's version 2 for DWARF 4. */
struct package_index {
	const struct dwarf_sections *sections;
	uint64_t columns, units, slots;
	uint64_t ids, rows, offsets, sizes; /* where each table starts */
};

static uint64_t index_entry(const struct package_index *index, uint64_t table, uint64_t entry,
			    unsigned size)
{
	struct cursor at =
		dwarf_sections_from(index->sections, SECTION_CU_INDEX, table + entry * size);

	return dwarf_sections_number(index->sections, &at, size);
}

/* Counts from 1, and is 0 if the package has no such unit. */
static uint64_t find_row(const struct package_index *index, uint64_t id)
{
	uint64_t mask = index->slots - 1, slot = id & mask;

	for (uint64_t tries = 0; tries < index->slots; tries++) {
		uint64_t row = index_entry(index, index->rows, slot, 4);

		if (!row || index_entry(index, index->ids, slot, 8) == id)
			return row;
		slot = (slot + ((id >> 32 & mask) | 1)) & mask;
	}
	return 0;
}

/* DWARF 5's DW_SECT_ values, which older versions of elfutils do not define. */
enum {
	COLUMN_INFO = 1,
	COLUMN_ABBREV = 3,
	COLUMN_STR_OFFSETS = 6,
	COLUMN_RNGLISTS = 8,
};

static int section_of_column(uint64_t kind, bool is_gnu)
{
	switch (kind) {
	case COLUMN_INFO:
		return SECTION_INFO;
	case COLUMN_ABBREV:
		return SECTION_ABBREV;
	case COLUMN_STR_OFFSETS:
		return SECTION_STR_OFFSETS;
	case COLUMN_RNGLISTS:
		return is_gnu ? -1 : SECTION_RNGLISTS;
	default:
		return -1;
	}
}

/* Cuts a package's sections down to one unit's, which then read like a .dwo file. */
static bool cut_out_unit(const struct dwarf_sections *package, uint64_t id,
			 struct dwarf_sections *unit)
{
	struct package_index index = { .sections = package, .ids = 16 };
	bool is_gnu = index_entry(&index, 0, 0, 4) == 2;
	uint64_t row;

	index.columns = index_entry(&index, 0, 1, 4);
	index.units = index_entry(&index, 0, 2, 4);
	index.slots = index_entry(&index, 0, 3, 4);
	index.rows = index.ids + 8 * index.slots;
	index.offsets = index.rows + 4 * index.slots;
	index.sizes = index.offsets + 4 * index.columns * (index.units + 1);
	if (index.offsets + 4 * index.columns > cursor_left(&package->bytes[SECTION_CU_INDEX]))
		return false;
	row = find_row(&index, id);
	unit->bytes[SECTION_RNGLISTS] = (struct cursor){ 0 };
	for (uint64_t column = 0; row && column < index.columns; column++) {
		int which =
			section_of_column(index_entry(&index, index.offsets, column, 4), is_gnu);
		uint64_t entry = row * index.columns + column;
		struct cursor rest;

		if (which < 0)
			continue;
		rest = dwarf_sections_from(package, which,
					   index_entry(&index, index.offsets, entry, 4));
		unit->bytes[which] = cursor_take(
			&rest, index_entry(&index, index.sizes, entry - index.columns, 4));
	}
	return row;
}

static bool is_package(const struct dwarf_sections *sections)
{
	return cursor_left(&sections->bytes[SECTION_CU_INDEX]);
}

static bool read_unit(struct unit_search *search, const struct dwarf_sections *sections)
{
	struct dwarf_sections own = *sections;
	Dwarf_CU *unit = NULL;
	Dwarf *dwarf;
	uint8_t type;
	uint64_t id;

	if (!cursor_left(&own.bytes[SECTION_INFO]) ||
	    (is_package(sections) && !cut_out_unit(sections, search->skeleton->id, &own)))
		return false;
	own.bytes[SECTION_ADDR] = search->skeleton->addresses;
	own.bytes[SECTION_RANGES] = search->skeleton->ranges;
	dwarf = dwarf_sections_begin(&own);
	while (dwarf && !dwarf_get_units(dwarf, unit, &unit, NULL, &type, &search->unit, NULL)) {
		if (type == DW_UT_split_compile &&
		    !dwarf_cu_info(unit, NULL, NULL, NULL, NULL, &id, NULL, NULL) &&
		    id == search->skeleton->id) {
			vector_push(&search->split->units, dwarf);
			return true;
		}
	}
	dwarf_sections_end(dwarf);
	return false;
}

static bool has_unit(const struct elf_info *file, void *data)
{
	struct unit_search *search = data;
	const char *failure = dwarf_sections_init(&search->sections, file->elf, true);

	if (!failure && read_unit(search, &search->sections))
		return true;
	search->failure = failure ?: search->failure;
	dwarf_sections_deinit(&search->sections);
	return false;
}

static void find_package(struct module_files *files, struct file_query *query)
{
	const char *paths[] = { files->main->path, files->debug->path, files->module->path };

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		char *path = xformat("%s.dwp", paths[i]);

		module_files_find_part(files, query, NULL, path);
		free(path);
	}
}

bool split_dwarf_find(struct split_dwarf *split, struct module_files *files,
		      const struct skeleton *skeleton, Dwarf_Die *ret)
{
	struct unit_search search = { .split = split, .skeleton = skeleton };
	struct file_query query = { .fits = has_unit, .data = &search };

	vector_for_each(package, &split->packages) {
		if (read_unit(&search, &package->sections)) {
			*ret = search.unit;
			return true;
		}
	}
	find_package(files, &query);
	module_files_find_part(files, &query, skeleton->build_directory, skeleton->file_name);
	if (!query.found) {
		module_files_note_flaw(
			files,
			"its split debug information, %s or %s.dwp, %s%s. Point --symbols at a copy of that build's file",
			skeleton->file_name, files->module->name,
			search.failure ? "cannot be read: " : "is missing or of another build",
			search.failure ?: "");
		return false;
	}
	vector_push(is_package(&search.sections) ? &split->packages : &split->objects,
		    (struct split_file){ query.found, search.sections });
	*ret = search.unit;
	return true;
}

static void split_file_deinit(struct split_file *file)
{
	dwarf_sections_deinit(&file->sections);
	elf_info_destroy(file->file);
}

void split_dwarf_deinit(struct split_dwarf *split)
{
	vector_for_each(unit, &split->units)
		dwarf_sections_end(*unit);
	vector_for_each(file, &split->packages)
		split_file_deinit(file);
	vector_for_each(file, &split->objects)
		split_file_deinit(file);
	vector_deinit(&split->units);
	vector_deinit(&split->packages);
	vector_deinit(&split->objects);
}
