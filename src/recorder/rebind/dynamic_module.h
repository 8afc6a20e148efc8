/* SPDX-License-Identifier: MIT */
/* A loaded module as the loader sees it: its symbols and relocations, which can be read and
 * changed. */
#ifndef RECORDER_REBIND_DYNAMIC_MODULE_H
#define RECORDER_REBIND_DYNAMIC_MODULE_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct dynamic_module {
	const char *path;
	uintptr_t bias;
	ElfW(Dyn) * dynamic;
	const ElfW(Phdr) * headers;
	unsigned header_count;
	uintptr_t start, end; /* 0 until it has headers */
	ElfW(Sym) * symbols;  /* NULL if it has none */
	const char *strings;
	const uint32_t *gnu_hash, *old_hash;
	const ElfW(Half) * versions;
	unsigned unprotected; /* a bit for each header whose pages we have made writable */
};

/* It has no headers yet, so it can be read but not changed. */
void dynamic_module_init(struct dynamic_module *module, const char *path, uintptr_t bias,
			 ElfW(Dyn) * dynamic);
void dynamic_module_set_headers(struct dynamic_module *module, const ElfW(Phdr) * headers,
				unsigned count);

static inline bool dynamic_module_holds(const struct dynamic_module *module, const void *address)
{
	return (uintptr_t) address - module->start < module->end - module->start;
}

/* Calls back for each module of the program's namespace, which it then protects again. */
void dynamic_modules_visit(void (*visit)(struct dynamic_module *module, void *data), void *data);

/* NULL if there is none. */
ElfW(Dyn) * dynamic_entry(const struct dynamic_module *module, long tag);
void *dynamic_pointer(const struct dynamic_module *module, long tag);
/* The soname, or else the file's name. */
const char *dynamic_name(const struct dynamic_module *module);

/* The definitions of a function, one for each version, in turn. Start with NULL. */
ElfW(Sym) * dynamic_next_function(const struct dynamic_module *module, const char *name,
				  const ElfW(Sym) * after);
bool dynamic_is_default_version(const struct dynamic_module *module, const ElfW(Sym) * symbol);

/* Calls back for each relocation that names a symbol. */
typedef void reference_visitor(struct dynamic_module *module, const ElfW(Sym) * symbol,
			       uintptr_t *slot, const void *data);
void dynamic_references_visit(struct dynamic_module *module, reference_visitor *visit,
			      const void *data);

/* Makes an address in the module writable until dynamic_module_protect. The kernel may refuse. */
bool dynamic_module_unprotect(struct dynamic_module *module, const void *address);
void dynamic_module_protect(struct dynamic_module *module);

#endif
