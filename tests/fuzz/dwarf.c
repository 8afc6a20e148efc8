/* SPDX-License-Identifier: MIT */
/* The input is an ELF file, whose symbols and DWARF name a range of addresses. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "tool/symbol/symbolizer.h"

enum {
	/* The seeds' code lies below this. */
	LAST_ADDRESS = 0x1000,
	ADDRESS_STEP = 13,
};

static volatile size_t used;

static void use_position(void *data, const struct source_position *position)
{
	(void) data;
	used += strlen(position->symbol ?: "") + strlen(position->file ?: "") + position->line;
}

static bool use_function(void *data, const char *symbol)
{
	(void) data;
	used += strlen(symbol);
	return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const int file = memfd_create("module", MFD_CLOEXEC);
	const struct symbol_search search = { 0 };
	struct namer *namer = symbolizer_create(&search);
	char path[32];
	struct module module = { .path = path, .name = "module", .seen_at = INT64_MAX };

	snprintf(path, sizeof(path), "/proc/self/fd/%d", file);
	if (write(file, data, size) == (ssize_t) size) {
		for (uint64_t address = 0; address < LAST_ADDRESS; address += ADDRESS_STEP) {
			namer->describe(namer, &module, address, use_position, NULL);
			used += strlen(namer->import_called(namer, &module, address) ?: "");
		}
		namer->has_function(namer, &module, use_function, NULL);
	}
	symbolizer_destroy(namer);
	close(file);
	return 0;
}
