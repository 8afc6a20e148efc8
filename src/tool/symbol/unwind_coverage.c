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

static void sample_table(Elf *elf, Elf_Scn *section, const GElf_Shdr *header, Dwarf_CFI *cfi,
			 struct tally *tally)
{
	Elf_Data *table = elf_getdata(section, NULL);
	size_t count = header->sh_entsize ? header->sh_size / header->sh_entsize : 0;
	GElf_Sym symbol;

	for (size_t i = 0; table && gelf_getsym(table, (int) i, &symbol); i++) {
		const char *name = elf_strptr(elf, header->sh_link, symbol.st_name);
		Dwarf_Frame *frame = NULL;

		if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || !symbol.st_size ||
		    symbol.st_shndx == SHN_UNDEF || !name || !strcmp(name, "_start"))
			continue;
		if (dwarf_cfi_addrframe(cfi, symbol.st_value, &frame))
			tally->uncovered++;
		else
			tally->covered++;
		free(frame);
		i += count > 4 * MAX_SAMPLES ? count / MAX_SAMPLES : 0;
	}
}

bool lacks_unwind_entries(const struct elf_info *info)
{
	Dwarf_CFI *cfi = dwarf_getcfi_elf(info->elf);
	struct tally tally = { 0 };
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = elf_nextscn(info->elf, section)) && gelf_getshdr(section, &header)) {
		if (header.sh_type == (info->has_symtab ? SHT_SYMTAB : SHT_DYNSYM))
			sample_table(info->elf, section, &header, cfi, &tally);
	}
	dwarf_cfi_end(cfi);
	return tally.uncovered > tally.covered;
}
