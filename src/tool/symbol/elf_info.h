/* SPDX-License-Identifier: MIT */
/* Opens an ELF file, and reads what doctor and the symbolizer need to know of it. */
#ifndef TOOL_SYMBOL_ELF_INFO_H
#define TOOL_SYMBOL_ELF_INFO_H

#include <libelf.h>
#include <stdbool.h>

#include "tool/base/util/vector.h"

struct elf_info {
	unsigned bits;	  /* 32 or 64 */
	unsigned machine; /* EM_X86_64 and so on, from <elf.h> */
	bool is_static;	  /* no interpreter and no needed library: nothing can be preloaded */
	bool is_loader;	  /* the dynamic loader, which has neither and yet is not static */
	bool is_go;
	bool has_eh_frame;
	bool has_eh_frame_table; /* a .eh_frame_hdr segment with a search table */
	bool has_symtab;
	bool has_debug_info; /* in this file */
	bool has_debug_link;
	bool has_loaded_build_id;     /* in a segment, where a running program can read it */
	char *build_id;		      /* in hexadecimal; empty if there is none */
	char *interpreter;	      /* or NULL */
	VECTOR(char *) needed;	      /* DT_NEEDED, in order */
	const Elf_Data *mini_symbols; /* .gnu_debugdata, or NULL */

	/* dwz's file of shared DWARF, or NULL. In that file itself, the name is empty. */
	const char *supplement_name;
	char *supplement_id; /* in hexadecimal */

	char *path;
	Elf *elf;
};

struct elf_symbol {
	const char *name; /* as the linker spells it; in .symtab it may end in "@VERSION" */
	bool is_defined;
	bool is_function;
	bool is_dynamic; /* from .dynsym, and not from .symtab */
};

/* Returns false, with errno set (ENOEXEC if the file is not ELF), and nothing to deinit. */
bool elf_info_init(struct elf_info *info, const char *path);
void elf_info_deinit(struct elf_info *info);

/* Like elf_info_init, on the heap. Returns NULL on failure. elf_info_destroy accepts NULL. */
struct elf_info *elf_info_create(const char *path);
void elf_info_destroy(struct elf_info *info);

/* The ID by which other files refer to it: its build ID, or a dwz file's checksum. May be empty. */
const char *elf_info_identity(const struct elf_info *info);

/* Visits the symbols of .dynsym and .symtab until visit returns true. Returns whether it did. */
bool elf_info_find_symbol(const struct elf_info *info,
			  bool (*visit)(const struct elf_symbol *symbol, void *data), void *data);

#endif
