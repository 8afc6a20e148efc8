/* SPDX-License-Identifier: MIT */
#include "tool/symbol/imports.h"

#include <endian.h>
#include <gelf.h>
#include <string.h>

void imports_deinit(struct imports *imports)
{
	hash_map_deinit(&imports->by_slot);
	vector_deinit(&imports->names);
}

static void index_relocations(struct imports *imports, Elf_Scn *section, const GElf_Shdr *header)
{
	Elf_Scn *table = elf_getscn(imports->elf, header->sh_link);
	Elf_Data *relocations = elf_getdata(section, NULL), *symbols = elf_getdata(table, NULL);
	GElf_Shdr table_header;
	GElf_Rela relocation;
	GElf_Sym symbol;

	if (!gelf_getshdr(table, &table_header))
		return;
	for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
		if (!GELF_R_SYM(relocation.r_info) ||
		    !gelf_getsym(symbols, GELF_R_SYM(relocation.r_info), &symbol))
			continue;
		vector_push(&imports->names,
			    elf_strptr(imports->elf, table_header.sh_link, symbol.st_name));
		*hash_map_slot(&imports->by_slot, relocation.r_offset) = imports->names.count;
	}
}

static void index_slots(struct imports *imports)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	imports->is_indexed = true;
	while ((section = elf_nextscn(imports->elf, section)) && gelf_getshdr(section, &header)) {
		if (header.sh_type == SHT_RELA && header.sh_flags & SHF_ALLOC)
			index_relocations(imports, section, &header);
	}
}

static const unsigned char *code_at(Elf *elf, uint64_t address, size_t length)
{
	size_t file_size = 0;
	const char *file = elf_rawfile(elf, &file_size);
	GElf_Phdr segment;

	for (int i = 0; file && gelf_getphdr(elf, i, &segment); i++) {
		uint64_t within = address - segment.p_vaddr;

		if (segment.p_type == PT_LOAD && segment.p_flags & PF_X &&
		    within < segment.p_filesz && segment.p_offset < file_size &&
		    within < file_size && segment.p_offset + within + length <= file_size)
			return (const unsigned char *) file + segment.p_offset + within;
	}
	return NULL;
}

static int32_t word_at(const unsigned char *code)
{
	uint32_t word;

	memcpy(&word, code, sizeof(word));
	return le32toh(word);
}

/* "call *slot(%rip)", or a call of a stub: "[endbr64] [bnd] jmp *slot(%rip)". */
static uint64_t find_slot_x86_64(Elf *elf, uint64_t return_address)
{
	const unsigned char *call = code_at(elf, return_address - 6, 6), *stub;
	uint64_t target;
	size_t at;

	if (!call)
		return 0;
	target = return_address + word_at(call + 2);
	if (call[0] == 0xff && call[1] == 0x15)
		return target;
	stub = call[1] == 0xe8 ? code_at(elf, target, 11) : NULL;
	if (!stub)
		return 0;
	at = memcmp(stub, "\xf3\x0f\x1e\xfa", 4) != 0 ? 0 : 4;
	at += stub[at] == 0xf2;
	return stub[at] == 0xff && stub[at + 1] == 0x25 ? target + at + 6 + word_at(stub + at + 2)
							: 0;
}

static int64_t sign_extend(uint64_t value, int bits)
{
	return (int64_t) (value << (64 - bits)) >> (64 - bits);
}

/* "bl stub", where the stub is "[bti c] adrp x16, page; ldr x17, [x16, offset]". */
static uint64_t find_slot_aarch64(Elf *elf, uint64_t return_address)
{
	const unsigned char *call = code_at(elf, return_address - 4, 4), *stub;
	uint32_t adrp, load;
	uint64_t target;
	size_t at;

	if (!call || (uint32_t) word_at(call) >> 26 != 0x25)
		return 0;
	target = return_address - 4 + sign_extend(word_at(call), 26) * 4;
	stub = code_at(elf, target, 12);
	if (!stub)
		return 0;
	at = (uint32_t) word_at(stub) == 0xd503245f ? 4 : 0;
	adrp = word_at(stub + at);
	load = word_at(stub + at + 4);
	if ((adrp & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
		return 0;
	return ((target + at) & ~UINT64_C(0xfff)) +
	       sign_extend((adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3), 21) * 4096 +
	       (load >> 10 & 0xfff) * 8;
}

const char *imports_called_before(struct imports *imports, uint64_t return_address)
{
	GElf_Ehdr header;
	uint64_t slot = 0;
	uint32_t number;

	if (!gelf_getehdr(imports->elf, &header))
		return NULL;
	if (header.e_machine == EM_X86_64)
		slot = find_slot_x86_64(imports->elf, return_address);
	else if (header.e_machine == EM_AARCH64)
		slot = find_slot_aarch64(imports->elf, return_address);
	if (slot && !imports->is_indexed)
		index_slots(imports);
	number = slot ? hash_map_get(&imports->by_slot, slot) : 0;
	return number ? imports->names.items[number - 1] : NULL;
}
