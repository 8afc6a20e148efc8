#include "tool/symbol/dwarf/dwarf_sections.h"

#include <dwarf.h>
#include <gelf.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

#define GNU_PACKED_MAGIC "ZLIB"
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
	*ret_buffer = size < PTRDIFF_MAX ? malloc(size + 1) : NULL;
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
				Elf_Scn *section, bool is_packed, bool is_gnu_packed)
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
	} else if (is_gnu_packed) {
		cursor_take(bytes, strlen(GNU_PACKED_MAGIC));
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

static bool add_section(Elf *elf, unsigned type, size_t name, struct cursor bytes)
{
	Elf_Scn *section = elf_newscn(elf);
	Elf_Data *data = elf_newdata(section);

	if (!data)
		return false;
	data->d_buf = (void *) bytes.next;
	data->d_size = cursor_left(&bytes);
	return gelf_update_shdr(
		section, &(GElf_Shdr){ .sh_name = name, .sh_type = type, .sh_size = data->d_size });
}

Dwarf *dwarf_sections_begin(const struct dwarf_sections *sections)
{
	const char(*names)[sizeof(**section_names)] = section_names[sections->is_split];
	Elf *image = elf_clone(sections->elf, ELF_C_EMPTY);
	GElf_Ehdr header;
	Dwarf *dwarf = NULL;
	bool is_built = gelf_getehdr(sections->elf, &header) &&
			gelf_newehdr(image, gelf_getclass(sections->elf));

	header.e_shnum = header.e_phnum = 0;
	header.e_shstrndx = 1;
	is_built = is_built && gelf_update_ehdr(image, &header) &&
		   add_section(image, SHT_STRTAB, sizeof(*section_names) - 1,
			       cursor_over(names, sizeof(*section_names)));
	for (int which = 0; which < SECTION_CU_INDEX && is_built; which++) {
		struct cursor bytes = sections->bytes[which];

		/* libdw refuses a file of nothing but strings, which dwz may write. */
		if (which == SECTION_LINE && !sections->is_split && !cursor_left(&bytes))
			bytes = cursor_over("", 1);
		if (cursor_left(&bytes))
			is_built = add_section(image, SHT_PROGBITS, which * sizeof(*names), bytes);
	}
	if (is_built)
		dwarf = dwarf_begin_elf(image, DWARF_C_READ, NULL);
	if (!dwarf)
		elf_end(image);
	return dwarf;
}

void dwarf_sections_end(Dwarf *dwarf)
{
	Elf *image = dwarf_getelf(dwarf);

	dwarf_end(dwarf);
	elf_end(image);
}
