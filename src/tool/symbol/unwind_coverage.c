/* SPDX-License-Identifier: MIT */
#include "tool/symbol/unwind_coverage.h"

#include <elfutils/libdw.h>
#include <gelf.h>
#include <string.h>

enum {
	MAX_SAMPLES = 64
};

struct tally {
	unsigned covered, uncovered;
};

struct tables {
	Dwarf_CFI *cfi;
	const Elf_Data *arm_index; /* .ARM.exidx, or NULL */
	GElf_Addr arm_index_address;
};

/* An entry covers the code up to the next one's, unless its second word says that it cannot. */
static bool arm_index_covers(const struct tables *tables, GElf_Addr function)
{
	const uint32_t cannot_unwind = 1;
	bool is_covered = false;
	uint32_t entry[2];

	for (size_t at = 0; at + sizeof(entry) <= tables->arm_index->d_size; at += sizeof(entry)) {
		memcpy(entry, (const char *) tables->arm_index->d_buf + at, sizeof(entry));
		if (tables->arm_index_address + at + ((int32_t) (entry[0] << 1) >> 1) > function)
			break;
		is_covered = entry[1] != cannot_unwind;
	}
	return is_covered;
}

static bool is_covered(const struct tables *tables, GElf_Addr function)
{
	Dwarf_Frame *frame = NULL;
	bool has_frame;

	if (tables->arm_index)
		return arm_index_covers(tables, function);
	has_frame = !dwarf_cfi_addrframe(tables->cfi, function, &frame);
	free(frame);
	return has_frame;
}

static struct tables find_tables(const struct elf_info *info)
{
	struct tables tables = { 0 };
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	if (info->machine != EM_ARM)
		return (struct tables){ .cfi = dwarf_getcfi_elf(info->elf) };
	while ((section = elf_nextscn(info->elf, section)) && gelf_getshdr(section, &header)) {
		if (header.sh_type == SHT_ARM_EXIDX)
			tables =
				(struct tables){ NULL, elf_rawdata(section, NULL), header.sh_addr };
	}
	return tables;
}

/* The C runtime links these into each program, the last two only before glibc 2.34. */
static bool is_start_up_code(const char *name)
{
	return !strcmp(name, "_start") || !strcmp(name, "__libc_csu_init") ||
	       !strcmp(name, "__libc_csu_fini");
}

static void sample_table(Elf *elf, Elf_Scn *section, const GElf_Shdr *header,
			 const struct tables *tables, struct tally *tally)
{
	Elf_Data *table = elf_getdata(section, NULL);
	size_t count = header->sh_entsize ? header->sh_size / header->sh_entsize : 0;
	GElf_Sym symbol;

	for (size_t i = 0; table && gelf_getsym(table, (int) i, &symbol); i++) {
		const char *name = elf_strptr(elf, header->sh_link, symbol.st_name);

		if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || !symbol.st_size ||
		    symbol.st_shndx == SHN_UNDEF || !name || is_start_up_code(name))
			continue;
		if (is_covered(tables, symbol.st_value))
			tally->covered++;
		else
			tally->uncovered++;
		i += count > 4 * MAX_SAMPLES ? count / MAX_SAMPLES : 0;
	}
}

bool lacks_unwind_entries(const struct elf_info *info)
{
	const struct tables tables = find_tables(info);
	struct tally tally = { 0 };
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = elf_nextscn(info->elf, section)) && gelf_getshdr(section, &header)) {
		if (header.sh_type == (info->has_symtab ? SHT_SYMTAB : SHT_DYNSYM))
			sample_table(info->elf, section, &header, &tables, &tally);
	}
	dwarf_cfi_end(tables.cfi);
	/* A stripped file has no symbols to sample, so judge by the size of the index. */
	if (info->machine == EM_ARM && !tally.covered && !tally.uncovered)
		return !tables.arm_index || tables.arm_index->d_size <= 2 * sizeof(uint32_t);
	return tally.uncovered > tally.covered;
}
