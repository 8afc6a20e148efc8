/* SPDX-License-Identifier: MIT */
#include "stack/names/symbol_table.h"

#include <string.h>
#include <sys/param.h>

#include "common/system/system.h"

enum {
	MAX_SECTIONS = 1 << 20,
	/*
	 * How many symbols a lookup searches backward. The nearest symbol may be an alias, or be
	 * nested in the function that covers the address.
	 */
	MAX_OVERLAPPING = 32,
};

static bool read_section(struct elf_file *file, uint64_t index, ElfW(Shdr) * ret)
{
	return elf_file_read(file, file->header.e_shoff + index * sizeof(*ret), ret, sizeof(*ret));
}

static bool find_sections(struct elf_file *file, ElfW(Shdr) * symbols, ElfW(Shdr) * strings)
{
	uint64_t count = file->header.e_shnum;
	ElfW(Shdr) section;

	if (!file->header.e_shoff || file->header.e_shentsize != sizeof(section) ||
	    !read_section(file, 0, &section))
		return false;
	if (count == 0)
		count = MIN(section.sh_size, MAX_SECTIONS);
	*symbols = (ElfW(Shdr)){ .sh_type = SHT_NULL };
	for (uint64_t i = 1; i < count && symbols->sh_type != SHT_SYMTAB; i++) {
		if (!read_section(file, i, &section))
			return false;
		if (section.sh_type == SHT_SYMTAB || section.sh_type == SHT_DYNSYM)
			*symbols = section;
	}
	return symbols->sh_type != SHT_NULL && symbols->sh_entsize == sizeof(ElfW(Sym)) &&
	       symbols->sh_link < count && read_section(file, symbols->sh_link, strings) &&
	       strings->sh_type == SHT_STRTAB;
}

/*
 * Converts the ELF symbols to struct symbol, and drops all but the functions. A struct symbol is
 * smaller than an ELF symbol, so the conversion works in place.
 */
static void keep_functions(struct symbol_table *table, size_t entry_count, size_t strings_size)
{
	for (size_t i = 0; i < entry_count; i++) {
		ElfW(Sym) entry;
		struct symbol symbol;
		unsigned type;

		__builtin_memcpy(&entry, (char *) table->symbols + i * sizeof(entry),
				 sizeof(entry));
		type = ELF64_ST_TYPE(entry.st_info);
		if ((type != STT_FUNC && type != STT_GNU_IFUNC) || entry.st_shndx == SHN_UNDEF ||
		    entry.st_shndx == SHN_ABS)
			continue;
		if (entry.st_size == 0 || entry.st_size >> 31 || entry.st_name >= strings_size ||
		    !table->strings[entry.st_name])
			continue;
		symbol = (struct symbol){ entry.st_value, entry.st_size, entry.st_name,
					  ELF64_ST_BIND(entry.st_info) == STB_LOCAL };
#ifdef __arm__
		symbol.start &= ~1; /* the Thumb bit */
#endif
		__builtin_memcpy(&table->symbols[table->count++], &symbol, sizeof(symbol));
	}
}

static void sift_down(struct symbol *heap, size_t place, size_t count)
{
	struct symbol sinking = heap[place];

	for (size_t child; (child = 2 * place + 1) < count; place = child) {
		child += child + 1 < count && heap[child + 1].start > heap[child].start;
		if (heap[child].start <= sinking.start)
			break;
		heap[place] = heap[child];
	}
	heap[place] = sinking;
}

/* A heapsort, since qsort allocates and recurses. */
static void sort_by_start(struct symbol *symbols, size_t count)
{
	for (size_t i = count / 2; i--;)
		sift_down(symbols, i, count);
	while (count > 1) {
		struct symbol last = symbols[--count];

		symbols[count] = symbols[0];
		symbols[0] = last;
		sift_down(symbols, 0, count);
	}
}

struct symbol_table *symbol_table_create(struct elf_file *file, size_t memory_limit)
{
	ElfW(Shdr) symbols, strings;
	struct symbol_table *table;
	size_t symbols_offset;
	char *text;

	memory_limit = MIN(memory_limit, MIN(file->size, INT32_MAX));
	if (!find_sections(file, &symbols, &strings) || strings.sh_size == 0 ||
	    strings.sh_size > memory_limit || symbols.sh_size > memory_limit - strings.sh_size)
		return NULL;
	symbols_offset = roundup(sizeof(*table) + strings.sh_size, sizeof(uint64_t));
	table = pages_map(symbols_offset + symbols.sh_size);
	if (!table) {
		file->may_succeed_later = true;
		return NULL;
	}
	text = (char *) (table + 1);
	*table = (struct symbol_table){
		.mapped_size = symbols_offset + symbols.sh_size,
		.symbols = (struct symbol *) ((char *) table + symbols_offset),
		.strings = text,
	};
	if (!elf_file_read(file, strings.sh_offset, text, strings.sh_size) || text[0] ||
	    text[strings.sh_size - 1] ||
	    !elf_file_read(file, symbols.sh_offset, table->symbols, symbols.sh_size)) {
		symbol_table_destroy(table);
		return NULL;
	}
	keep_functions(table, symbols.sh_size / sizeof(ElfW(Sym)), strings.sh_size);
	sort_by_start(table->symbols, table->count);
	return table;
}

void symbol_table_destroy(struct symbol_table *table)
{
	pages_unmap(table, table->mapped_size);
}

/*
 * Prefers the exported alias, and then the shortest, as users know those: malloc, not
 * __libc_malloc.
 */
static bool is_better_alias(const struct symbol_table *table, const struct symbol *a,
			    const struct symbol *b)
{
	size_t a_length = strlen(table->strings + a->name),
	       b_length = strlen(table->strings + b->name);

	if (a->is_local != b->is_local)
		return b->is_local;
	return a_length != b_length ? a_length < b_length : a->name < b->name;
}

const char *symbol_table_find(const struct symbol_table *table, uintptr_t address)
{
	const struct symbol *best = NULL;
	size_t low = 0, high = table->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (table->symbols[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	for (size_t i = low; i-- && low - i <= MAX_OVERLAPPING;) {
		const struct symbol *symbol = &table->symbols[i];

		if (best && symbol->start != best->start)
			break;
		if (address - symbol->start < symbol->size &&
		    (!best || is_better_alias(table, symbol, best)))
			best = symbol;
	}
	return best ? table->strings + best->name : NULL;
}
