/* SPDX-License-Identifier: MIT */
#include "tool/symbol/dwarf/dwarf_sections.h"

#include <dwarf.h>
#include <gelf.h>
#include <libdeflate.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "common/base/compiler.h"
#include "tool/base/util/memory.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

#define GNU_COMPRESSED_MAGIC "ZLIB"
#define DAMAGED "a compressed section is damaged"

/* A string table, in the order of enum dwarf_section. libdw is never shown the index. */
static const char section_names[2][SECTION_COUNT][24] = {
	{ ".debug_info", ".debug_abbrev", ".debug_str", ".debug_str_offsets", ".debug_addr",
	  ".debug_ranges", ".debug_rnglists", ".debug_line", ".debug_line_str" },
	{ ".debug_info.dwo", ".debug_abbrev.dwo", ".debug_str.dwo", ".debug_str_offsets.dwo",
	  ".debug_addr.dwo", ".debug_ranges.dwo", ".debug_rnglists.dwo", "", "",
	  ".debug_cu_index" },
};

static uint64_t take_number(struct cursor *cursor, uint64_t size, bool is_big_endian)
{
	struct cursor part = cursor_take(cursor, size);
	uint64_t number = 0;

	for (size_t i = 0; i < cursor_left(&part); i++)
		number = number << 8 | part.next[is_big_endian ? i : size - 1 - i];
	return number;
}

uint64_t dwarf_sections_number(const struct dwarf_sections *sections, struct cursor *cursor,
			       uint64_t size)
{
	return take_number(cursor, size, sections->is_big_endian);
}

struct cursor dwarf_sections_from(const struct dwarf_sections *sections, enum dwarf_section which,
				  uint64_t offset)
{
	struct cursor rest = sections->bytes[which];

	cursor_take(&rest, offset);
	return rest;
}

const char *take_string(struct cursor *cursor)
{
	size_t length =
		cursor_left(cursor) ? strnlen((const char *) cursor->next, cursor_left(cursor)) : 0;
	struct cursor text = cursor_take(cursor, length + 1);

	return text.failed ? NULL : (const char *) text.next;
}

static const char *unpack(unsigned method, uint64_t size, struct cursor *bytes, void **ret_buffer)
{
	struct cursor packed = *bytes;
	bool is_whole;

	*bytes = (struct cursor){ 0 };
	if (method != ELFCOMPRESS_ZLIB && method != ELFCOMPRESS_ZSTD)
		return "a section is compressed with neither zlib nor zstd";
	*ret_buffer = size < PTRDIFF_MAX ? allocate_bulk(size + 1) : NULL;
	if (!*ret_buffer)
		return "a compressed section is too large for the memory";
	if (method == ELFCOMPRESS_ZSTD) {
		is_whole = ZSTD_decompress(*ret_buffer, size, packed.next, cursor_left(&packed)) ==
			   size;
	} else {
		struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();

		is_whole = inflater &&
			   !libdeflate_zlib_decompress(inflater, packed.next, cursor_left(&packed),
						       *ret_buffer, size, NULL);
		libdeflate_free_decompressor(inflater);
	}
	if (!is_whole)
		return DAMAGED;
	*bytes = cursor_over(*ret_buffer, size);
	return NULL;
}

static const char *read_section(struct dwarf_sections *sections, enum dwarf_section which,
				Elf_Scn *section, bool is_packed, bool is_gnu_compressed)
{
	const Elf_Data *data = elf_rawdata(section, NULL);
	struct cursor *bytes = &sections->bytes[which];
	GElf_Chdr packing = { .ch_type = ELFCOMPRESS_ZLIB };

	if (!data || !data->d_buf)
		return "a section lies outside the file";
	*bytes = cursor_over(data->d_buf, data->d_size);
	if (is_packed) {
		if (!gelf_getchdr(section, &packing))
			return DAMAGED;
		cursor_take(bytes, gelf_fsize(sections->elf, ELF_T_CHDR, 1, EV_CURRENT));
	} else if (is_gnu_compressed) {
		cursor_take(bytes, strlen(GNU_COMPRESSED_MAGIC));
		packing.ch_size = take_number(bytes, 8, true);
	} else {
		return NULL;
	}
	free(sections->unpacked[which]);
	sections->unpacked[which] = NULL;
	return unpack(packing.ch_type, packing.ch_size, bytes, &sections->unpacked[which]);
}

/* With -fdebug-types-section, an object has a .debug_info.dwo of its own for each type. */
static bool has_only_a_type(const struct dwarf_sections *sections)
{
	struct cursor rest = sections->bytes[SECTION_INFO], unit;
	uint64_t length = dwarf_sections_number(sections, &rest, 4);

	unit = cursor_take(&rest, length == UINT32_MAX ? dwarf_sections_number(sections, &rest, 8)
						       : length);
	return !cursor_left(&rest) && dwarf_sections_number(sections, &unit, 2) >= 5 &&
	       cursor_u8(&unit) == DW_UT_split_type;
}

static bool is_wanted(const struct dwarf_sections *sections, enum dwarf_section which,
		      const char *name)
{
	const char *wanted = section_names[sections->is_split][which];

	return *wanted && !strcmp(name + 1 + (name[1] == 'z'), wanted + 1) &&
	       (!sections->bytes[which].next ||
		(which == SECTION_INFO && has_only_a_type(sections)));
}

const char *dwarf_sections_init(struct dwarf_sections *sections, Elf *elf, bool is_split)
{
	const char *failure = NULL, *identity = elf_getident(elf, NULL);
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	size_t names;

	*sections = (struct dwarf_sections){ .elf = elf, .is_split = is_split };
	if (!identity || elf_getshdrstrndx(elf, &names))
		return "its sections have no names";
	sections->is_big_endian = identity[EI_DATA] == ELFDATA2MSB;
	while (!failure && (section = elf_nextscn(elf, section)) &&
	       gelf_getshdr(section, &header)) {
		const char *name = elf_strptr(elf, names, header.sh_name);

		if (!name || *name != '.' || header.sh_type == SHT_NOBITS || !header.sh_size)
			continue;
		for (int which = 0; which < SECTION_COUNT && !failure; which++) {
			if (is_wanted(sections, which, name))
				failure = read_section(sections, which, section,
						       header.sh_flags & SHF_COMPRESSED,
						       name[1] == 'z');
		}
	}
	for (int which = 0; which < SECTION_COUNT && !failure; which++) {
		const struct cursor *bytes = &sections->bytes[which];

		if ((which == SECTION_STR || which == SECTION_LINE_STR) && cursor_left(bytes) &&
		    bytes->end[-1])
			failure = "its last string has no end";
	}
	return failure;
}

void dwarf_sections_deinit(struct dwarf_sections *sections)
{
	for (int which = 0; which < SECTION_COUNT; which++)
		free(sections->unpacked[which]);
}

/* libdw reads only ELF files. This is a dummy one, whose sections set_section points at ours. */
struct stand_in {
	Elf64_Ehdr header;
	Elf64_Shdr sections[2 + SECTION_CU_INDEX];
	char names[sizeof(*section_names)];
};

static bool to_file_order(void *items, size_t size, Elf_Type type, unsigned order)
{
	Elf_Data data = { .d_buf = items, .d_size = size, .d_type = type, .d_version = EV_CURRENT };

	return elf64_xlatetof(&data, &data, order);
}

static Elf *stand_in_begin(struct stand_in *file, const struct dwarf_sections *sections,
			   const struct cursor *bytes)
{
	unsigned order = sections->is_big_endian ? ELFDATA2MSB : ELFDATA2LSB;
	GElf_Ehdr real;

	if (!gelf_getehdr(sections->elf, &real))
		return NULL;
	file->header = (Elf64_Ehdr){
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, order, EV_CURRENT },
		.e_type = real.e_type,
		.e_machine = real.e_machine,
		.e_version = EV_CURRENT,
		.e_shoff = offsetof(struct stand_in, sections),
		.e_ehsize = sizeof(file->header),
		.e_shentsize = sizeof(*file->sections),
		.e_shnum = ARRAY_SIZE(file->sections),
		.e_shstrndx = 1,
	};
	memcpy(file->names, section_names[sections->is_split], sizeof(file->names));
	file->sections[1] = (Elf64_Shdr){ .sh_type = SHT_STRTAB,
					  .sh_offset = offsetof(struct stand_in, names),
					  .sh_size = sizeof(file->names) };
	for (int which = 0; which < SECTION_CU_INDEX; which++) {
		file->sections[2 + which] = (Elf64_Shdr){
			.sh_name = which * sizeof(**section_names),
			.sh_type = cursor_left(&bytes[which]) ? SHT_PROGBITS : SHT_NOBITS,
			.sh_size = 1,
		};
	}
	file->sections[0].sh_name = file->sections[1].sh_name = sizeof(file->names) - 1;
	if (!to_file_order(&file->header, sizeof(file->header), ELF_T_EHDR, order) ||
	    !to_file_order(file->sections, sizeof(file->sections), ELF_T_SHDR, order))
		return NULL;
	return elf_memory((char *) file, sizeof(*file));
}

/* Older releases of libdw take a section by the first of these calls, and newer by the second. */
static bool set_section(Elf_Scn *section, struct cursor bytes)
{
	Elf_Data *views[] = { elf_getdata(section, NULL), elf_rawdata(section, NULL) };

	for (size_t i = 0; i < ARRAY_SIZE(views); i++) {
		if (!views[i])
			return false;
		views[i]->d_buf = (void *) bytes.next;
		views[i]->d_size = cursor_left(&bytes);
	}
	return true;
}

Dwarf *dwarf_sections_begin(const struct dwarf_sections *sections)
{
	struct stand_in *file = xcalloc(1, sizeof(*file));
	struct cursor bytes[SECTION_COUNT];
	Dwarf *dwarf = NULL;
	bool is_built = true;
	Elf *image;

	memcpy(bytes, sections->bytes, sizeof(bytes));
	/* libdw refuses a file of nothing but strings, which dwz may write. */
	if (!sections->is_split && !cursor_left(&bytes[SECTION_LINE]))
		bytes[SECTION_LINE] = cursor_over("", 1);
	image = stand_in_begin(file, sections, bytes);
	for (int which = 0; which < SECTION_CU_INDEX && is_built; which++) {
		if (cursor_left(&bytes[which]))
			is_built = set_section(elf_getscn(image, 2 + which), bytes[which]);
	}
	if (image && is_built)
		dwarf = dwarf_begin_elf(image, DWARF_C_READ, NULL);
	if (!dwarf) {
		elf_end(image);
		free(file);
	}
	return dwarf;
}

void dwarf_sections_end(Dwarf *dwarf)
{
	Elf *image = dwarf_getelf(dwarf);
	char *file = dwarf ? elf_rawfile(image, NULL) : NULL;

	dwarf_end(dwarf);
	elf_end(image);
	free(file);
}
