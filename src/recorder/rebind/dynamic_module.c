/* SPDX-License-Identifier: MIT */
#include "recorder/rebind/dynamic_module.h"

#include <string.h>

#include "common/base/string.h"
#include "common/system/system.h"
#include "recorder/rebind/branch_guard.h"

#if __ELF_NATIVE_CLASS == 64
#define RELOCATED_SYMBOL ELF64_R_SYM
#else
#define RELOCATED_SYMBOL ELF32_R_SYM
#endif

enum {
	HIDDEN_VERSION = 0x8000,
	MAX_HEADERS = 32, /* one for each bit of dynamic_module.unprotected */
};

ElfW(Dyn) * dynamic_entry(const struct dynamic_module *module, long tag)
{
	for (ElfW(Dyn) *entry = module->dynamic; entry && entry->d_tag != DT_NULL; entry++) {
		if (entry->d_tag == tag)
			return entry;
	}
	return NULL;
}

static size_t dynamic_number(const struct dynamic_module *module, long tag)
{
	const ElfW(Dyn) *entry = dynamic_entry(module, tag);

	return entry ? entry->d_un.d_val : 0;
}

/* On some architectures, the loader has already added the bias to some entries. */
void *dynamic_pointer(const struct dynamic_module *module, long tag)
{
	uintptr_t address = dynamic_number(module, tag);

	return (void *) (address && address < module->loaded.bias ? address + module->loaded.bias
								  : address);
}

const char *dynamic_name(const struct dynamic_module *module)
{
	size_t offset = dynamic_number(module, DT_SONAME);

	return offset && module->strings ? module->strings + offset
					 : string_base_name(module->loaded.path);
}

void dynamic_module_init(struct dynamic_module *module, const char *path, uintptr_t bias,
			 ElfW(Dyn) * dynamic)
{
	*module = (struct dynamic_module){ .loaded = { .path = path, .bias = bias },
					   .dynamic = dynamic };
	module->strings = dynamic_pointer(module, DT_STRTAB);
	module->symbols = module->strings ? dynamic_pointer(module, DT_SYMTAB) : NULL;
	module->gnu_hash = dynamic_pointer(module, DT_GNU_HASH);
	module->old_hash = dynamic_pointer(module, DT_HASH);
	module->versions = dynamic_pointer(module, DT_VERSYM);
}

void dynamic_module_set_headers(struct dynamic_module *module, const ElfW(Phdr) * headers,
				unsigned count)
{
	const struct dl_phdr_info info = { .dlpi_addr = module->loaded.bias,
					   .dlpi_name = module->loaded.path,
					   .dlpi_phdr = headers,
					   .dlpi_phnum = count };

	module_describe(&info, &module->loaded);
}

struct module_visit {
	void (*visit)(struct dynamic_module *module, void *data);
	void *data;
};

static int visit_module(struct dl_phdr_info *info, size_t size, void *context)
{
	const struct module_visit *visit = context;
	struct dynamic_module module;
	uintptr_t dynamic = 0;

	(void) size;
	for (unsigned i = 0; i < info->dlpi_phnum; i++) {
		if (info->dlpi_phdr[i].p_type == PT_DYNAMIC)
			dynamic = info->dlpi_addr + info->dlpi_phdr[i].p_vaddr;
	}
	dynamic_module_init(&module, info->dlpi_name, info->dlpi_addr, (ElfW(Dyn) *) dynamic);
	dynamic_module_set_headers(&module, info->dlpi_phdr, info->dlpi_phnum);
	visit->visit(&module, visit->data);
	dynamic_module_protect(&module);
	return 0;
}

void dynamic_modules_visit(void (*visit)(struct dynamic_module *module, void *data), void *data)
{
	dl_iterate_phdr(visit_module, &(struct module_visit){ visit, data });
}

static bool is_function_named(const struct dynamic_module *module, uint32_t index, const char *name)
{
	const ElfW(Sym) *symbol = &module->symbols[index];
	unsigned type = ELF64_ST_TYPE(symbol->st_info);

	return symbol->st_shndx != SHN_UNDEF && (type == STT_FUNC || type == STT_GNU_IFUNC) &&
	       !strcmp(module->strings + symbol->st_name, name);
}

static uint32_t next_by_gnu_hash(const struct dynamic_module *module, const char *name,
				 uint32_t after)
{
	const uint32_t *table = module->gnu_hash;
	const uint32_t *buckets = (const uint32_t *) ((const ElfW(Addr) *) (table + 4) + table[2]);
	const uint32_t *chain = buckets + table[0] - table[1];
	uint32_t hash = 5381;

	for (const char *each = name; *each; each++)
		hash = hash * 33 + (unsigned char) *each;
	for (uint32_t index = table[0] ? buckets[hash % table[0]] : 0; index; index++) {
		if (index > after && (chain[index] | 1) == (hash | 1) &&
		    is_function_named(module, index, name))
			return index;
		if (chain[index] & 1)
			break;
	}
	return 0;
}

static uint32_t next_by_old_hash(const struct dynamic_module *module, const char *name,
				 uint32_t after)
{
	const uint32_t *table = module->old_hash, *chain = table + 2 + table[0];
	uint32_t hash = 0, index;

	for (const char *each = name; *each; each++) {
		hash = (hash << 4) + (unsigned char) *each;
		hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
	}
	index = after ? chain[after] : table[0] ? table[2 + hash % table[0]] : 0;
	while (index && !is_function_named(module, index, name))
		index = chain[index];
	return index;
}

ElfW(Sym) * dynamic_next_function(const struct dynamic_module *module, const char *name,
				  const ElfW(Sym) * after)
{
	uint32_t index = after ? after - module->symbols : 0;

	if (!module->symbols || (!module->gnu_hash && !module->old_hash))
		return NULL;
	index = module->gnu_hash ? next_by_gnu_hash(module, name, index)
				 : next_by_old_hash(module, name, index);
	return index ? &module->symbols[index] : NULL;
}

bool dynamic_is_default_version(const struct dynamic_module *module, const ElfW(Sym) * symbol)
{
	return !module->versions || !(module->versions[symbol - module->symbols] & HIDDEN_VERSION);
}

void dynamic_references_visit(struct dynamic_module *module, reference_visitor *visit,
			      const void *data)
{
	bool plt_has_addends = dynamic_number(module, DT_PLTREL) == DT_RELA;
	const struct {
		long start, size, relative_count;
		size_t step;
	} tables[] = {
		{ DT_RELA, DT_RELASZ, DT_RELACOUNT, sizeof(ElfW(Rela)) },
		{ DT_REL, DT_RELSZ, DT_RELCOUNT, sizeof(ElfW(Rel)) },
		{ DT_JMPREL, DT_PLTRELSZ, DT_NULL,
		  plt_has_addends ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel)) },
	};

	for (size_t i = 0; module->symbols && i < sizeof(tables) / sizeof(*tables); i++) {
		const char *start = dynamic_pointer(module, tables[i].start);
		size_t size = start ? dynamic_number(module, tables[i].size) : 0;

		for (size_t at = dynamic_number(module, tables[i].relative_count) * tables[i].step;
		     at < size; at += tables[i].step) {
			const ElfW(Rel) *relocation = (const ElfW(Rel) *) (start + at);
			uintptr_t slot = module->loaded.bias + relocation->r_offset;

			if (RELOCATED_SYMBOL(relocation->r_info) && slot % sizeof(slot) == 0)
				visit(module,
				      &module->symbols[RELOCATED_SYMBOL(relocation->r_info)],
				      (uintptr_t *) slot, data);
		}
	}
}

/* Gives the pages of a program header, and returns whether the loader has made them read-only. */
static bool read_only_pages(const struct dynamic_module *module, const ElfW(Phdr) * header,
			    uintptr_t *ret_start, uintptr_t *ret_end)
{
	uintptr_t mask = getpagesize() - 1, start = module->loaded.bias + header->p_vaddr;

	*ret_start = start & ~mask;
	*ret_end = (start + header->p_memsz + (header->p_type == PT_LOAD ? mask : 0)) & ~mask;
	return header->p_type == PT_GNU_RELRO ||
	       (header->p_type == PT_LOAD && !(header->p_flags & PF_W));
}

static bool set_writable(const struct dynamic_module *module, unsigned index, bool is_writable)
{
	const ElfW(Phdr) *header = &module->loaded.headers[index];
	long protection = PROT_READ | (is_writable ? PROT_WRITE : 0);
	uintptr_t start, end;

	if (header->p_type == PT_LOAD && (header->p_flags & PF_X))
		protection |= PROT_EXEC | branch_guard_of(module);
	read_only_pages(module, header, &start, &end);
	return !system_call(SYS_mprotect, start, end - start, protection);
}

bool dynamic_module_unprotect(struct dynamic_module *module, const void *address)
{
	for (unsigned i = 0; i < module->loaded.header_count; i++) {
		uintptr_t start, end;

		if (!read_only_pages(module, &module->loaded.headers[i], &start, &end) ||
		    (uintptr_t) address - start >= end - start)
			continue;
		if (i >= MAX_HEADERS ||
		    (!(module->unprotected >> i & 1) && !set_writable(module, i, true)))
			return false;
		module->unprotected |= 1U << i;
		return true;
	}
	return dynamic_module_holds(module, address);
}

void dynamic_module_protect(struct dynamic_module *module)
{
	for (unsigned i = 0; module->unprotected; i++, module->unprotected >>= 1) {
		if (module->unprotected & 1)
			set_writable(module, i, false);
	}
}
