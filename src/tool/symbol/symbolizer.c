/* SPDX-License-Identifier: MIT */
#include "tool/symbol/symbolizer.h"

#include "tool/symbol/demangle.h"
#include "tool/symbol/dwarf/debug_info.h"
#include "tool/symbol/imports.h"

enum {
	/* Each has a thread, and the first modules to be opened are those that allocate. */
	MOST_EARLY_MODULES = 6
};

struct open_module {
	struct module_files files;
	uint64_t shift; /* from the model's addresses to the file's */
	struct symbol_index symbols;
	struct imports imports;
	struct early_sections early; /* of the debug file */
	bool has_read_debug_info;
	struct debug_info *debug_info; /* or NULL */
};

struct symbolizer {
	struct namer namer;
	struct file_finder finder;
	VECTOR(struct open_module *) modules;
	struct aliases aliases; /* at the last address */
	unsigned early_modules;
};

static uint64_t first_segment_address(Elf *elf)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD)
			return segment.p_vaddr;
	}
	return 0;
}

static void load(struct symbolizer *symbolizer, struct module *module, struct open_module *open)
{
	module_files_init(&open->files, &symbolizer->finder, module);
	if (!open->files.main)
		return;
	open->imports.elf = open->files.main->elf;
	if (module->counts_from_first_segment)
		open->shift = first_segment_address(open->files.main->elf);
	symbol_index_init(&open->symbols, &open->files);
	/* Nothing else uses a separate debug file until its DWARF is read, so a thread may. */
	if (open->files.debug && open->files.debug != open->files.main &&
	    open->files.debug->has_debug_info && symbolizer->early_modules++ < MOST_EARLY_MODULES)
		early_sections_start(&open->early, open->files.debug->elf);
}

/* NULL if there is no file to read. */
static struct open_module *open_module(struct namer *namer, struct module *module)
{
	struct symbolizer *symbolizer = (struct symbolizer *) namer;
	struct open_module *open = module->namer_data;

	if (!open) {
		module->namer_data = open = xcalloc(1, sizeof(*open));
		vector_push(&symbolizer->modules, open);
		/* A name in brackets, such as the vDSO's, is that of no file. */
		if (*module->name != '[')
			load(symbolizer, module, open);
	}
	return open->files.main ? open : NULL;
}

static const char *symbol_at(struct namer *namer, struct module *module, uint64_t address)
{
	struct open_module *open = open_module(namer, module);
	struct aliases *aliases = &((struct symbolizer *) namer)->aliases;

	if (!open)
		return NULL;
	symbol_index_find(&open->symbols, address + open->shift, aliases);
	return aliases->names.count ? aliases->names.items[0] : NULL;
}

static const char *import_called(struct namer *namer, struct module *module,
				 uint64_t return_address)
{
	struct open_module *open = open_module(namer, module);

	return open ? imports_called_before(&open->imports, return_address + open->shift) : NULL;
}

static struct debug_info *debug_info_of(struct open_module *open)
{
	if (!open->has_read_debug_info) {
		open->has_read_debug_info = true;
		open->debug_info = debug_info_create(&open->files, &open->early);
	}
	return open->debug_info;
}

static void describe(struct namer *namer, struct module *module, uint64_t address,
		     position_visitor *visit, void *data)
{
	struct open_module *open = open_module(namer, module);
	const char *symbol = symbol_at(namer, module, address);

	if (open && debug_info_of(open)) {
		debug_info_describe(open->debug_info, address + open->shift,
				    &((struct symbolizer *) namer)->aliases, visit, data);
		return;
	}
	if (open && !symbol)
		module->trouble = MODULE_STRIPPED;
	visit(data, &(struct source_position){ .symbol = symbol });
}

static bool has_function(struct namer *namer, struct module *module,
			 bool (*matches)(void *data, const char *symbol), void *data)
{
	struct open_module *open = open_module(namer, module);

	if (!open)
		return false;
	vector_for_each(symbol, &open->symbols.symbols) {
		if (matches(data, symbol->name))
			return true;
	}
	return debug_info_of(open) && debug_info_has_function(open->debug_info, matches, data);
}

struct import_search {
	bool (*matches)(void *data, const char *symbol);
	void *data;
};

static bool is_matching_import(const struct elf_symbol *symbol, void *data)
{
	const struct import_search *search = data;

	return symbol->is_dynamic && !symbol->is_defined &&
	       search->matches(search->data, symbol->name);
}

/* This is called for every module, so it avoids open_module, which could start a download. */
static bool has_import(struct namer *namer, struct module *module,
		       bool (*matches)(void *data, const char *symbol), void *data)
{
	const struct symbolizer *symbolizer = (struct symbolizer *) namer;
	char *path = xformat("%s%s", symbolizer->finder.search->sysroot ?: "", module->path);
	struct elf_info *file = elf_info_create(path);
	bool has_any = file && elf_info_find_symbol(file, is_matching_import,
						    &(struct import_search){ matches, data });

	elf_info_destroy(file);
	free(path);
	return has_any;
}

void symbol_search_deinit(struct symbol_search *search)
{
	vector_for_each(directory, &search->directories)
		free(*directory);
	vector_deinit(&search->directories);
	vector_for_each(file, &search->files)
		free(*file);
	vector_deinit(&search->files);
	free(search->sysroot);
}

struct namer *symbolizer_create(const struct symbol_search *search)
{
	struct symbolizer *symbolizer = xcalloc(1, sizeof(*symbolizer));

	symbolizer->namer = (struct namer){ symbol_at, import_called, describe,
					    demangle,  has_function,  has_import };
	file_finder_init(&symbolizer->finder, search);
	return &symbolizer->namer;
}

void symbolizer_destroy(struct namer *namer)
{
	struct symbolizer *symbolizer = (struct symbolizer *) namer;

	vector_for_each(open, &symbolizer->modules) {
		debug_info_destroy((*open)->debug_info);
		early_sections_deinit(&(*open)->early);
		imports_deinit(&(*open)->imports);
		symbol_index_deinit(&(*open)->symbols);
		module_files_deinit(&(*open)->files);
		free(*open);
	}
	vector_deinit(&symbolizer->modules);
	vector_deinit(&symbolizer->aliases.names);
	file_finder_deinit(&symbolizer->finder);
	free(symbolizer);
}
