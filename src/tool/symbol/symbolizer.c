#include "tool/symbol/symbolizer.h"

#include <string.h>
#include <unistd.h>

#include "tool/symbol/debug_info.h"
#include "tool/symbol/demangle.h"
#include "tool/symbol/file_finder.h"
#include "tool/symbol/imports.h"

struct open_module {
	Dwfl *dwfl;
	Dwfl_Module *handle; /* NULL if the file was not found */
	uint64_t shift;	     /* from the model's addresses to the file's */
	range_set symbols;   /* the values are indexes in libdw's symbol table */
	struct imports imports;
	bool has_debug_index;
	struct debug_info debug_info;
	Dwarf_Addr debug_bias;
};

struct symbolizer {
	struct namer namer;
	struct file_finder finder;
	VECTOR(struct open_module *) modules;
};

/* Of a function's aliases, people know the exported one with the fewest underscores in front. */
static uint64_t rank_alias(const char *name, const GElf_Sym *symbol)
{
	uint64_t is_exported = GELF_ST_BIND(symbol->st_info) != STB_LOCAL;

	return is_exported << 48 | (uint64_t) (uint16_t) ~strspn(name, "_") << 32 |
	       (uint32_t) ~strcspn(name, "@");
}

/* libdw's own lookup reads the whole table each time, and may answer with a neighbour. */
static void index_symbols(struct open_module *open)
{
	int count = dwfl_module_getsymtab(open->handle);

	for (int i = 1; i < count; i++) {
		GElf_Sym symbol;
		GElf_Addr address;
		GElf_Word section;
		const char *name = dwfl_module_getsym_info(open->handle, i, &symbol, &address,
							   &section, NULL, NULL);
		int type = name ? GELF_ST_TYPE(symbol.st_info) : STT_FILE;

		if ((type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE) && *name &&
		    symbol.st_size && section != SHN_UNDEF)
			vector_push(&open->symbols,
				    (struct range){ .start = address,
						    .end = address + symbol.st_size,
						    .value = i,
						    .rank = rank_alias(name, &symbol) });
	}
	ranges_sort(&open->symbols);
}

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
	char *path;
	int fd = file_finder_open(&symbolizer->finder, module, &path);
	GElf_Addr bias;

	if (fd < 0)
		return;
	open->dwfl = dwfl_begin(&symbolizer->finder.callbacks);
	open->handle = dwfl_report_elf(open->dwfl, module->name, path, fd, 0, true);
	free(path);
	if (!open->handle) {
		module->trouble = MODULE_MISSING;
		close(fd);
		return;
	}
	dwfl_report_end(open->dwfl, NULL, NULL);
	open->imports.elf = dwfl_module_getelf(open->handle, &bias);
	if (module->counts_from_first_segment)
		open->shift = first_segment_address(open->imports.elf);
	index_symbols(open);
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
	return open->handle ? open : NULL;
}

static const char *symbol_at(struct namer *namer, struct module *module, uint64_t address)
{
	struct open_module *open = open_module(namer, module);
	const struct range *range =
		open ? ranges_find(&open->symbols, address + open->shift) : NULL;
	GElf_Sym symbol;
	GElf_Addr start;

	return range ? dwfl_module_getsym_info(open->handle, range->value, &symbol, &start, NULL,
					       NULL, NULL)
		     : NULL;
}

static const char *import_called(struct namer *namer, struct module *module,
				 uint64_t return_address)
{
	struct open_module *open = open_module(namer, module);

	return open ? imports_called_before(&open->imports, return_address + open->shift) : NULL;
}

static void index_debug_info(struct open_module *open)
{
	if (!open->has_debug_index) {
		open->has_debug_index = true;
		debug_info_init(&open->debug_info,
				dwfl_module_getdwarf(open->handle, &open->debug_bias));
	}
}

static void describe(struct namer *namer, struct module *module, uint64_t address,
		     position_visitor *visit, void *data)
{
	struct open_module *open = open_module(namer, module);
	const char *symbol = symbol_at(namer, module, address);

	if (!open) {
		visit(data, &(struct source_position){ 0 });
		return;
	}
	index_debug_info(open);
	if (!symbol && !open->debug_info.units.count)
		module->trouble = MODULE_STRIPPED;
	debug_info_describe(&open->debug_info, address + open->shift - open->debug_bias, symbol,
			    visit, data);
}

static bool has_function(struct namer *namer, struct module *module,
			 bool (*matches)(void *data, const char *symbol), void *data)
{
	struct open_module *open = open_module(namer, module);
	GElf_Sym symbol;
	GElf_Addr start;

	if (!open)
		return false;
	vector_for_each(range, &open->symbols) {
		if (matches(data, dwfl_module_getsym_info(open->handle, range->value, &symbol,
							  &start, NULL, NULL, NULL)))
			return true;
	}
	index_debug_info(open);
	return debug_info_has_function(&open->debug_info, matches, data);
}

struct namer *symbolizer_create(const struct symbol_search *search)
{
	struct symbolizer *symbolizer = xcalloc(1, sizeof(*symbolizer));

	symbolizer->namer =
		(struct namer){ symbol_at, import_called, describe, demangle, has_function };
	file_finder_init(&symbolizer->finder, search);
	return &symbolizer->namer;
}

void symbolizer_destroy(struct namer *namer)
{
	struct symbolizer *symbolizer = (struct symbolizer *) namer;

	vector_for_each(open, &symbolizer->modules) {
		debug_info_deinit(&(*open)->debug_info);
		imports_deinit(&(*open)->imports);
		vector_deinit(&(*open)->symbols);
		dwfl_end((*open)->dwfl);
		free(*open);
	}
	vector_deinit(&symbolizer->modules);
	file_finder_deinit(&symbolizer->finder);
	free(symbolizer);
}
