/* SPDX-License-Identifier: MIT */
/* libdw's own lookup reads the whole table each time, and may answer with a neighbour. */
#include "tool/symbol/symbol_index.h"

#include <lzma.h>
#include <string.h>

enum {
	MAX_MINI_SIZE = 1 << 30
};

enum {
	ARM_ENTRY_CODE_SIZE = 52 /* glibc gives its symbol no size there */
};

static void add_symbol(struct symbol_index *index, const GElf_Sym *symbol, const char *name,
		       unsigned machine)
{
	int type = GELF_ST_TYPE(symbol->st_info);
	/* The lowest bit marks Thumb code. */
	uint64_t start = machine == EM_ARM ? symbol->st_value & ~UINT64_C(1) : symbol->st_value;
	uint64_t size = symbol->st_size;

	if (machine == EM_ARM && !size && name && !strcmp(name, "_start"))
		size = ARM_ENTRY_CODE_SIZE;
	if ((type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) || !name || !size ||
	    symbol->st_shndx == SHN_UNDEF)
		return;
	vector_push(&index->ranges, (struct range){ .start = start,
						    .end = start + size,
						    .value = index->symbols.count });
	vector_push(&index->symbols,
		    (struct indexed_symbol){ name, GELF_ST_BIND(symbol->st_info) != STB_LOCAL });
}

static bool add_table(struct symbol_index *index, Elf *elf, unsigned type, unsigned machine)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	GElf_Sym symbol;

	while ((section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header)) {
		Elf_Scn *names = header.sh_type == type ? elf_getscn(elf, header.sh_link) : NULL;
		const Elf_Data *text;
		Elf_Data *table;

		if (!names)
			continue;
		/* These fail, and do no harm, unless eu-elfcompress has been at the tables. */
		elf_compress(section, 0, 0);
		elf_compress(names, 0, 0);
		table = elf_getdata(section, NULL);
		text = elf_getdata(names, NULL);
		if (!text || !text->d_buf || !text->d_size ||
		    ((char *) text->d_buf)[text->d_size - 1])
			continue;
		for (int i = 1; gelf_getsym(table, i, &symbol); i++) {
			if (symbol.st_name && symbol.st_name < text->d_size)
				add_symbol(index, &symbol, (char *) text->d_buf + symbol.st_name,
					   machine);
		}
		return true;
	}
	return false;
}

/* MiniDebugInfo: an ELF file, packed with xz, with the functions that .dynsym leaves out. */
static Elf *unpack_mini_symbols(struct symbol_index *index, const Elf_Data *packed)
{
	lzma_stream stream = { .next_in = packed->d_buf, .avail_in = packed->d_size };
	lzma_ret result = lzma_stream_decoder(&stream, MAX_MINI_SIZE, 0);
	size_t size = 0;

	while (result == LZMA_OK && size < MAX_MINI_SIZE / 2) {
		size = 2 * size + packed->d_size + 1;
		index->mini_bytes = xreallocarray(index->mini_bytes, size, 1);
		stream.next_out = (uint8_t *) index->mini_bytes + stream.total_out;
		stream.avail_out = size - stream.total_out;
		result = lzma_code(&stream, LZMA_FINISH);
		if (result == LZMA_OK && stream.avail_out)
			break;
	}
	size = stream.total_out;
	lzma_end(&stream);
	return result == LZMA_STREAM_END ? elf_memory(index->mini_bytes, size) : NULL;
}

static int find_nothing(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			const char *path, const char *link, GElf_Word checksum, char **ret_path)
{
	(void) module, (void) data, (void) name, (void) base;
	(void) path, (void) link, (void) checksum, (void) ret_path;
	return -1;
}

/* With no section headers, libdwfl finds the exported functions as the loader does. */
static void add_dynamic_segment(struct symbol_index *index, const struct elf_info *file)
{
	static const Dwfl_Callbacks callbacks = { .find_debuginfo = find_nothing };
	Dwfl_Module *module;
	GElf_Sym symbol;
	GElf_Addr address;

	index->dwfl = dwfl_begin(&callbacks);
	module = dwfl_report_elf(index->dwfl, "", file->path, -1, 0, true);
	for (int i = 1; module && i < dwfl_module_getsymtab(module); i++) {
		const char *name =
			dwfl_module_getsym_info(module, i, &symbol, &address, NULL, NULL, NULL);

		if (name)
			add_symbol(index, &symbol, name, file->machine);
	}
}

static void add_tables(struct symbol_index *index, struct module_files *files)
{
	const struct elf_info *main = files->main, *debug;

	if (add_table(index, main->elf, SHT_SYMTAB, main->machine))
		return;
	debug = module_files_find_debug(files);
	if (debug && add_table(index, debug->elf, SHT_SYMTAB, main->machine))
		return;
	if (!add_table(index, main->elf, SHT_DYNSYM, main->machine))
		add_dynamic_segment(index, main);
	if (!main->mini_symbols)
		return;
	index->mini_elf = unpack_mini_symbols(index, main->mini_symbols);
	if (!add_table(index, index->mini_elf, SHT_SYMTAB, main->machine))
		module_files_note_flaw(files, "its .gnu_debugdata is damaged. Install it again");
}

void symbol_index_init(struct symbol_index *index, struct module_files *files)
{
	*index = (struct symbol_index){ 0 };
	add_tables(index, files);
	ranges_sort(&index->ranges);
}

void symbol_index_deinit(struct symbol_index *index)
{
	vector_deinit(&index->symbols);
	vector_deinit(&index->ranges);
	elf_end(index->mini_elf);
	free(index->mini_bytes);
	dwfl_end(index->dwfl);
}

/* Of a function's aliases, people know the exported one with the fewest underscores in front. */
static uint64_t rank_alias(const struct indexed_symbol *symbol)
{
	return (uint64_t) symbol->is_exported << 48 |
	       (uint64_t) (uint16_t) ~strspn(symbol->name, "_") << 32 |
	       (uint32_t) ~strcspn(symbol->name, "@");
}

void symbol_index_find(const struct symbol_index *index, uint64_t address, struct aliases *aliases)
{
	const struct range *range = ranges_find(&index->ranges, address);
	uint64_t best_rank = 0;

	aliases->names.count = 0;
	aliases->start = range ? range->start : 0;
	for (; range && range->start == aliases->start;
	     range = ranges_find_next(&index->ranges, range, address)) {
		const struct indexed_symbol *symbol = &index->symbols.items[range->value];

		vector_push(&aliases->names, symbol->name);
		if (rank_alias(symbol) > best_rank) {
			best_rank = rank_alias(symbol);
			aliases->names.items[aliases->names.count - 1] = aliases->names.items[0];
			aliases->names.items[0] = symbol->name;
		}
	}
}
