/* SPDX-License-Identifier: MIT */
/* The symbol reader, on ELF files made to order. */
#include "stack/names/symbol_table.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../../seeded.h"
#include "../../unit.h"
#include "common/base/compiler.h"

enum {
	MAX_SYMBOLS = 512,
	DYNSYM = 1,
	SYMTAB,
	STRTAB,
	SECTIONS
};

static struct image {
	ElfW(Ehdr) header;
	ElfW(Shdr) sections[SECTIONS];
	ElfW(Sym) exported[2];
	ElfW(Sym) symbols[MAX_SYMBOLS];
	char strings[16 * MAX_SYMBOLS];
} image;

static size_t symbol_count, strings_used;

static ElfW(Sym) * add(const char *name, uintptr_t start, size_t size, int binding)
{
	ElfW(Sym) *symbol = &image.symbols[symbol_count++];

	*symbol = (ElfW(Sym)){ .st_name = strings_used,
			       .st_value = start,
			       .st_size = size,
			       .st_info = ELF64_ST_INFO(binding, STT_FUNC),
			       .st_shndx = 1 };
	strings_used = stpcpy(image.strings + strings_used, name) + 1 - image.strings;
	return symbol;
}

#define SECTION(type, member) \
	(ElfW(Shdr)) \
	{ \
		.sh_type = (type), .sh_offset = offsetof(struct image, member), \
		.sh_size = sizeof(image.member), .sh_entsize = sizeof(*image.member), \
		.sh_link = STRTAB \
	}

static void start_image(void)
{
	image = (struct image){ .header = { .e_ident = ELFMAG,
					    .e_shoff = offsetof(struct image, sections),
					    .e_shentsize = sizeof(ElfW(Shdr)),
					    .e_shnum = SECTIONS } };
	image.header.e_ident[EI_CLASS] = sizeof(uintptr_t) == 8 ? ELFCLASS64 : ELFCLASS32;
	image.sections[DYNSYM] = SECTION(SHT_DYNSYM, exported);
	image.sections[SYMTAB] = SECTION(SHT_SYMTAB, symbols);
	image.sections[STRTAB] = SECTION(SHT_STRTAB, strings);
	symbol_count = strings_used = 1;
	image.exported[1] = *add("exported", 0x100, 0x10, STB_GLOBAL);
	add("local", 0x110, 0x10, STB_LOCAL);
}

static struct symbol_table *read_image(size_t size, size_t memory_limit)
{
	int descriptor = memfd_create("image", 0);
	struct symbol_table *table = NULL;
	struct elf_file file;

	ck_assert_int_eq(write(descriptor, &image, size), size);
	if (elf_file_init(&file, descriptor))
		table = symbol_table_create(&file, memory_limit);
	close(descriptor);
	return table;
}

static const char *name_at(uintptr_t address)
{
	struct symbol_table *table = read_image(sizeof(image), SIZE_MAX);

	ck_assert_ptr_nonnull(table);
	return symbol_table_find(table, address);
}

START_TEST(symtab_comes_before_dynsym)
{
	ck_assert_pstr_eq(name_at(0x110), "local");
	image.sections[SYMTAB].sh_type = SHT_PROGBITS;
	ck_assert_pstr_eq(name_at(0x10f), "exported");
	ck_assert_pstr_eq(name_at(0x110), NULL);
}

START_TEST(only_defined_functions_with_a_size_and_a_name_count)
{
	add("data", 0x200, 8, STB_GLOBAL)->st_info = ELF64_ST_INFO(STB_GLOBAL, STT_OBJECT);
	add("imported", 0x200, 8, STB_GLOBAL)->st_shndx = SHN_UNDEF;
	add("absolute", 0x200, 8, STB_GLOBAL)->st_shndx = SHN_ABS;
	add("label", 0x200, 0, STB_GLOBAL);
	add("endless", 0x200, SIZE_MAX, STB_GLOBAL);
	add("", 0x200, 8, STB_GLOBAL);
	add("lost", 0x200, 8, STB_GLOBAL)->st_name = sizeof(image.strings);
	ck_assert_pstr_eq(name_at(0x200), NULL);
}

START_TEST(the_innermost_function_wins)
{
	add("outer", 0x200, 0x100, STB_GLOBAL);
	add("inner", 0x240, 0x10, STB_LOCAL);
	ck_assert_pstr_eq(name_at(0x24f), "inner");
	ck_assert_pstr_eq(name_at(0x250), "outer");
}

START_TEST(the_best_known_alias_wins)
{
	add("__libc_malloc", 0x200, 8, STB_GLOBAL);
	add("malloc", 0x200, 8, STB_WEAK);
	add("m", 0x200, 8, STB_LOCAL);
	ck_assert_pstr_eq(name_at(0x204), "malloc");
}

START_TEST(no_address_gets_a_neighbours_name)
{
	enum {
		FIRST = 0x1000,
		SLOT = 16,
		SLOTS = 499, /* a prime, so that the stride below visits them all */
	};
	unsigned sizes[SLOTS];
	struct symbol_table *table;
	uint64_t seed = 1;
	char name[16];

	for (unsigned i = 0; i < SLOTS; i++) {
		unsigned slot = i * 173 % SLOTS;

		sizes[slot] = seeded_below(&seed, SLOT + 1);
		sprintf(name, "f%u", slot);
		add(name, FIRST + slot * SLOT, sizes[slot], STB_GLOBAL);
	}
	table = read_image(sizeof(image), SIZE_MAX);
	for (unsigned offset = 0; offset < SLOTS * SLOT; offset++) {
		sprintf(name, "f%u", offset / SLOT);
		ck_assert_pstr_eq(symbol_table_find(table, FIRST + offset),
				  offset % SLOT < sizes[offset / SLOT] ? name : NULL);
	}
	ck_assert(!symbol_table_find(table, 0) && !symbol_table_find(table, UINTPTR_MAX));
	symbol_table_destroy(table);
}

START_TEST(the_section_count_can_be_in_the_first_section)
{
	image.header.e_shnum = 0;
	image.sections[0].sh_size = SECTIONS;
	ck_assert_pstr_eq(name_at(0x110), "local");
}

#define CHECK_REFUSED(damage) \
	do { \
		start_image(); \
		image.damage; \
		ck_assert_msg(!read_image(sizeof(image), SIZE_MAX), #damage); \
	} while (0)

START_TEST(a_malformed_file_has_no_symbols)
{
	CHECK_REFUSED(header.e_ident[1] = 'e');
	CHECK_REFUSED(header.e_ident[EI_CLASS] ^= ELFCLASS32 ^ ELFCLASS64);
	CHECK_REFUSED(header.e_shoff = 0);
	CHECK_REFUSED(header.e_shoff = -sizeof(ElfW(Shdr)));
	CHECK_REFUSED(header.e_shentsize++);
	CHECK_REFUSED(sections[SYMTAB].sh_entsize = 0);
	CHECK_REFUSED(sections[SYMTAB].sh_link = SECTIONS);
	CHECK_REFUSED(sections[SYMTAB].sh_link = DYNSYM);
	CHECK_REFUSED(sections[SYMTAB].sh_size = SIZE_MAX);
	CHECK_REFUSED(sections[SYMTAB].sh_offset = SIZE_MAX);
	CHECK_REFUSED(sections[STRTAB].sh_size = 0);
	CHECK_REFUSED(sections[STRTAB].sh_size++);
	CHECK_REFUSED(strings[0] = 'x');
	CHECK_REFUSED(strings[sizeof(image.strings) - 1] = 'x');
}

START_TEST(a_truncated_file_has_no_symbols)
{
	for (size_t size = 0; size < sizeof(image); size += size < 400 ? 1 : 97)
		ck_assert_ptr_null(read_image(size, SIZE_MAX));
}

START_TEST(the_memory_limit_is_kept)
{
	size_t needed = sizeof(image.symbols) + sizeof(image.strings);

	ck_assert_ptr_null(read_image(sizeof(image), needed - 1));
	ck_assert_ptr_nonnull(read_image(sizeof(image), needed));
}

START_TEST(nothing_is_taken_from_a_pipe)
{
	struct elf_file file;
	char first;
	int ends[2];

	ck_assert_int_eq(pipe(ends), 0);
	ck_assert_int_eq(write(ends[1], &image, 1024), 1024);
	ck_assert(!elf_file_init(&file, ends[0]));
	ck_assert(read(ends[0], &first, 1) == 1 && first == ELFMAG0);
}

void unit_add_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, start_image, NULL);
	tcase_add_test(tests, symtab_comes_before_dynsym);
	tcase_add_test(tests, only_defined_functions_with_a_size_and_a_name_count);
	tcase_add_test(tests, the_innermost_function_wins);
	tcase_add_test(tests, the_best_known_alias_wins);
	tcase_add_test(tests, no_address_gets_a_neighbours_name);
	tcase_add_test(tests, the_section_count_can_be_in_the_first_section);
	tcase_add_test(tests, a_malformed_file_has_no_symbols);
	tcase_add_test(tests, a_truncated_file_has_no_symbols);
	tcase_add_test(tests, the_memory_limit_is_kept);
	tcase_add_test(tests, nothing_is_taken_from_a_pipe);
}
