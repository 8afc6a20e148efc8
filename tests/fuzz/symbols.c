/* SPDX-License-Identifier: MIT */
/*
 * The symbol reader. The input is an ELF file. The reader's system calls come here, so that its
 * memory is from malloc, where AddressSanitizer can see an overrun of one byte.
 */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/format/name_escape.h"
#include "common/system/system.h"
#include "fuzz.h"
#include "stack/names/symbol_table.h"

enum {
	MAX_LOOKUPS = 32,
	LONGEST_READ = 1000 /* so that long ones come in parts */
};

static struct cursor file_bytes;

long fuzzed_syscall(long number, ...)
{
	static size_t position;
	long first, second, third;
	va_list arguments;

	va_start(arguments, number);
	first = va_arg(arguments, long);
	second = va_arg(arguments, long);
	third = number == SYS_munmap ? 0 : va_arg(arguments, long);
	va_end(arguments);
	switch (number) {
	case SYS_mmap:
		return (long) calloc(1, second);
	case SYS_munmap:
		free((void *) first);
		return 0;
	case SYS_lseek:
		position = third == SEEK_END ? cursor_left(&file_bytes) : (size_t) second;
		return position;
	case SYS_read:
		assert(position + third <= cursor_left(&file_bytes));
		third = MIN(third, LONGEST_READ);
		memcpy((void *) second, file_bytes.next + position, third);
		position += third;
		return third;
	default:
		abort();
	}
}

static void look_up(const struct symbol_table *table, uintptr_t address)
{
	const char *name = symbol_table_find(table, address);
	bool is_covered = false;
	char escaped[64];
	size_t length;

	if (!name)
		return;
	for (const struct symbol *each = table->symbols; each < table->symbols + table->count;
	     each++)
		is_covered |=
			table->strings + each->name == name && address - each->start < each->size;
	assert(is_covered && *name);
	length = name_escape(escaped, sizeof(escaped), name, strlen(name), NAME_OF_FUNCTION);
	assert(length > sizeof(escaped) || !memchr(escaped, ' ', length));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct symbol_table *table;
	struct elf_file file;

	file_bytes = cursor_over(data, size);
	notes_find_build_id(file_bytes, size % 2 ? 4 : 8);
	table = elf_file_init(&file, 0) ? symbol_table_create(&file, SIZE_MAX) : NULL;
	if (!table)
		return 0;
	for (size_t i = 0; i < MIN(table->count, MAX_LOOKUPS); i++) {
		const struct symbol *symbol = &table->symbols[i];

		assert(i == 0 || symbol[-1].start <= symbol->start);
		look_up(table, symbol->start - 1);
		look_up(table, symbol->start);
		look_up(table, symbol->start + symbol->size);
	}
	symbol_table_destroy(table);
	return 0;
}
