/* SPDX-License-Identifier: MIT */
/* A file's functions, from .symtab or else .dynsym, in one mapping of their own. */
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
	struct symbol *symbols; /* by start */
	const char *strings;
};

/* NULL if the file has no symbols, is malformed, or needs more memory than the limit or than there
 * is. */
struct symbol_table *symbol_table_create(struct elf_file *file, size_t memory_limit);
void symbol_table_destroy(struct symbol_table *table);

/* The function that covers an address in the file, or NULL. */
const char *symbol_table_find(const struct symbol_table *table, uintptr_t address);

#endif
