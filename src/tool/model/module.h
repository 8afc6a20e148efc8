/* SPDX-License-Identifier: MIT */
/* A program or library, and the interface through which its addresses get names. */
#ifndef TOOL_MODEL_MODULE_H
#define TOOL_MODEL_MODULE_H

#include <stdbool.h>
#include <stdint.h>

enum module_role {
	MODULE_OF_PROGRAM,
	MODULE_OF_LOADER,
	MODULE_OF_RUNTIME, /* the C and C++ libraries, and LTTng's wrappers of them */
	MODULE_OF_TRACER,
};

enum module_trouble {
	MODULE_FINE,
	MODULE_MISSING,
	MODULE_OTHER_BUILD,
	MODULE_MODIFIED, /* since the recording, and there is no build ID to compare */
	MODULE_STRIPPED,
};

struct module {
	const char *path;     /* empty if only the name was recorded */
	const char *name;     /* the base name */
	const char *build_id; /* in hexadecimal; empty if it has none; NULL if not recorded */
	int64_t seen_at;      /* nanoseconds since 1970 */
	/*
	 * Addresses in this module are offsets from its first segment, and not the addresses of the
	 * ELF file.
	 */
	bool counts_from_first_segment;

	uint32_t number;
	enum module_role role;
	enum module_trouble trouble;
	/*
	 * Each of these two is NULL, or a message with a cause and a cure. The namer owns the text.
	 */
	const char *debug_flaw; /* why debug information that exists could not be used */
	/* A failure of debuginfod. Only the module that met the failure first has it. */
	const char *server_failure;
	void *namer_data;
};

enum module_role module_role_of(const char *name);

/* One of the functions, inlined or not, that hold an address. */
struct source_position {
	const char *symbol; /* as the linker spells it, or NULL */
	const char *file;   /* or NULL */
	unsigned line;
	bool is_inlined;
};

typedef void position_visitor(void *data, const struct source_position *position);

/*
 * A namer gives names to addresses. Its functions set a module's trouble when they first fail to
 * open the module.
 */
struct namer {
	/*
	 * Looks in the symbol table alone, which is cheap. Returns NULL if no symbol covers the
	 * address.
	 */
	const char *(*symbol_at)(struct namer *namer, struct module *module, uint64_t address);
	/* Returns the imported function that was called just before the return address, or NULL. */
	const char *(*import_called)(struct namer *namer, struct module *module,
				     uint64_t return_address);
	/* Visits at least one position, innermost first. */
	void (*describe)(struct namer *namer, struct module *module, uint64_t address,
			 position_visitor *visit, void *data);
	char *(*demangle)(const char *symbol, bool with_signature);
	/*
	 * Returns whether any function of the module matches. It tries the symbol table first. Then
	 * it tries the debug information, which is slow, but also knows the functions that were
	 * always inlined.
	 */
	bool (*has_function)(struct namer *namer, struct module *module,
			     bool (*matches)(void *data, const char *symbol), void *data);
	/* Whether any symbol that the module imports matches. It reads no debug information. */
	bool (*has_import)(struct namer *namer, struct module *module,
			   bool (*matches)(void *data, const char *symbol), void *data);
};

#endif
