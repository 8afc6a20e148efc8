/* SPDX-License-Identifier: MIT */
/*
 * Loads and decompresses the DWARF sections that naming needs. libdw would decompress all of a
 * file's sections, and its older releases know neither zstd nor most forms of split DWARF.
 */
#ifndef TOOL_SYMBOL_DWARF_DWARF_SECTIONS_H
#define TOOL_SYMBOL_DWARF_DWARF_SECTIONS_H

#include <elfutils/libdw.h>

#include "common/base/cursor.h"

enum dwarf_section {
	SECTION_INFO,
	SECTION_ABBREV,
	SECTION_STR,
	SECTION_STR_OFFSETS,
	SECTION_ADDR,
	SECTION_RANGES,
	SECTION_RNGLISTS,
	SECTION_LINE,
	SECTION_LINE_STR,
	SECTION_CU_INDEX,
	SECTION_COUNT
};

/* A zeroed struct is empty. */
struct dwarf_sections {
	Elf *elf;
	bool is_split; /* these are the file's .dwo sections */
	bool is_big_endian;
	struct cursor bytes[SECTION_COUNT];
	void *unpacked[SECTION_COUNT];
};

/* Returns NULL, or why a section cannot be read. The file must outlive the sections. */
const char *dwarf_sections_init(struct dwarf_sections *sections, Elf *elf, bool is_split);
void dwarf_sections_deinit(struct dwarf_sections *sections);

/* Opens these sections with libdw, without copying them. Returns NULL if libdw refuses them. */
Dwarf *dwarf_sections_begin(const struct dwarf_sections *sections);
void dwarf_sections_end(Dwarf *dwarf);

/* A number of up to 8 bytes, in the file's byte order. */
uint64_t dwarf_sections_number(const struct dwarf_sections *sections, struct cursor *cursor,
			       uint64_t size);

/*
 * A cursor from an offset to the section's end. It is in the failed state if the offset is beyond.
 */
struct cursor dwarf_sections_from(const struct dwarf_sections *sections, enum dwarf_section which,
				  uint64_t offset);

/* NULL, and the cursor fails, if the string has no end. */
const char *take_string(struct cursor *cursor);

#endif
