/* SPDX-License-Identifier: MIT */
/* Finds the file of a recorded module, and its debug files. Files of another build are rejected. */
#ifndef TOOL_SYMBOL_FILE_FINDER_H
#define TOOL_SYMBOL_FILE_FINDER_H

#include "tool/symbol/elf_info.h"
#include "tool/symbol/symbol_server.h"
#include "tool/symbol/symbolizer.h"

struct file_copy {
	char *path, *build_id;
};

struct file_finder {
	const struct symbol_search *search;
	VECTOR(char *) debug_directories; /* the system's, then the user's */
	bool has_listed_copies;
	VECTOR(struct file_copy) copies; /* what is in the user's directories */
	struct symbol_server server;
};

/* The finder must not be moved after this. */
void file_finder_init(struct file_finder *finder, const struct symbol_search *search);
void file_finder_deinit(struct file_finder *finder);

struct module_files {
	struct file_finder *finder;
	struct module *module;
	struct elf_info *main; /* NULL if it was not found; only a debug file if nothing else was */
	struct elf_info *debug; /* may be main; NULL if there is none, or until it is looked for */
	bool has_sought_debug;
	char *flaw;
};

/* Looks for the main file, and sets the module's trouble. */
void module_files_init(struct module_files *files, struct file_finder *finder,
		       struct module *module);
void module_files_deinit(struct module_files *files);

/* Sets the module's debug_flaw, unless it has one already. */
void module_files_note_flaw(struct module_files *files, const char *format, ...) PRINTF_LIKE(2);

/* The file with the module's DWARF, or else one with its full symbol table; or NULL. */
struct elf_info *module_files_find_debug(struct module_files *files);

/* A search that ends at the first file that fits. The caller destroys the file that is found. */
struct file_query {
	bool (*fits)(const struct elf_info *file, void *data);
	void *data;
	struct elf_info *found;
};

/* Searches for a file that the debug file names, such as a .dwo. directory may be NULL. */
void module_files_find_part(struct module_files *files, struct file_query *query,
			    const char *directory, const char *name);

/* The file into which dwz moved what the debug file shares with others; or NULL. */
struct elf_info *module_files_find_supplement(struct module_files *files);

#endif
