/* SPDX-License-Identifier: MIT */
/*
 * The function symbols of an ELF file, read from .symtab, or from .dynsym if the file is stripped.
 * Each table is one anonymous mapping, so no malloc is needed.
 */
#ifndef STACK_NAMES_SYMBOL_TABLE_H
#define STACK_NAMES_SYMBOL_TABLE_H

#include "stack/names/elf_file.h"

struct symbol {
	uintptr_t start;
	uint32_t size;
	uint32_t name : 31;
	uint32_t is_local : 1;
};

struct symbol_table {
	size_t mapped_size;
	size_t count;
	struct symbol *symbols; /* sorted by start */
	const char *strings;
};

/*
 * Returns NULL if the file has no symbols or is malformed, if the table would exceed memory_limit,
 * or if there is no memory.
 */
struct symbol_table *symbol_table_create(struct elf_file *file, size_t memory_limit);
void symbol_table_destroy(struct symbol_table *table);

/* Returns the name of the function that covers an address in the file, or NULL. */
const char *symbol_table_find(const struct symbol_table *table, uintptr_t address);

#endif
