/* SPDX-License-Identifier: MIT */
/*
 * Reads and modifies the dynamic linking tables of a loaded module: its dynamic section, its symbol
 * table and its relocations. rebind.h uses this to install hooks.
 */
#ifndef RECORDER_REBIND_DYNAMIC_MODULE_H
#define RECORDER_REBIND_DYNAMIC_MODULE_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "stack/modules/loaded_module.h"

struct dynamic_module {
	struct loaded_module loaded; /* start and end are 0 until the module has headers */
	ElfW(Dyn) * dynamic;
	ElfW(Sym) * symbols; /* NULL if the module has no symbol table */
	const char *strings;
	const uint32_t *gnu_hash, *old_hash;
	const ElfW(Half) * versions;
	unsigned unprotected; /* a bit for each program header whose pages we have made writable */
};

/* The module can then be read. To modify it, call dynamic_module_set_headers too. */
void dynamic_module_init(struct dynamic_module *module, const char *path, uintptr_t bias,
			 ElfW(Dyn) * dynamic);
void dynamic_module_set_headers(struct dynamic_module *module, const ElfW(Phdr) * headers,
				unsigned count);

static inline bool dynamic_module_holds(const struct dynamic_module *module, const void *address)
{
	return (uintptr_t) address - module->loaded.start <
	       module->loaded.end - module->loaded.start;
}

/*
 * Calls visit for each module in the program's namespace. Afterwards it restores the protection of
 * any pages that visit has made writable.
 */
void dynamic_modules_visit(void (*visit)(struct dynamic_module *module, void *data), void *data);

/* Both return NULL if the dynamic section has no entry with this tag. */
ElfW(Dyn) * dynamic_entry(const struct dynamic_module *module, long tag);
void *dynamic_pointer(const struct dynamic_module *module, long tag);
/* Returns the soname, or else the base name of the file. */
const char *dynamic_name(const struct dynamic_module *module);

/* Iterates over the definitions of a function, one for each symbol version. Start with NULL. */
ElfW(Sym) * dynamic_next_function(const struct dynamic_module *module, const char *name,
				  const ElfW(Sym) * after);
bool dynamic_is_default_version(const struct dynamic_module *module, const ElfW(Sym) * symbol);

/*
 * dynamic_references_visit calls this for each relocation that names a symbol. slot is the word
 * that the relocation has filled in, such as a GOT entry.
 */
typedef void reference_visitor(struct dynamic_module *module, const ElfW(Sym) * symbol,
			       uintptr_t *slot, const void *data);
void dynamic_references_visit(struct dynamic_module *module, reference_visitor *visit,
			      const void *data);

/* Makes an address in the module writable until dynamic_module_protect. The kernel may refuse. */
bool dynamic_module_unprotect(struct dynamic_module *module, const void *address);
void dynamic_module_protect(struct dynamic_module *module);

#endif
