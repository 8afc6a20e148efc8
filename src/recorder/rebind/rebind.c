/* SPDX-License-Identifier: MIT */
#include "recorder/rebind/rebind.h"

#include <string.h>
#include <sys/auxv.h>

#include "common/base/compiler.h"
#include "recorder/rebind/known_modules.h"

struct rebinding {
	uintptr_t original, replacement;
	const char *name;
};

/* Only the entries from start-up are read again, so it does no harm if the table fills up later. */
static struct rebinding rebindings[2048];
static size_t rebinding_count;
/* A Bloom filter of the original addresses, which rejects most other words with one test. */
static uint64_t filter[64];
static bool has_failed;

static uint64_t *filter_word(uintptr_t address, uint64_t *ret_bit)
{
	*ret_bit = UINT64_C(1) << (address >> 4 & 63);
	return &filter[(address >> 10) % ARRAY_SIZE(filter)];
}

static bool may_write(struct dynamic_module *module, const void *address)
{
	bool may = dynamic_module_unprotect(module, address);

	has_failed |= !may;
	return may;
}

bool rebind_has_failed(void)
{
	return has_failed;
}

void *rebind_address_of(const struct dynamic_module *module, const ElfW(Sym) * symbol)
{
	void *address = (void *) (module->loaded.bias + symbol->st_value);

	if (ELF64_ST_TYPE(symbol->st_info) != STT_GNU_IFUNC)
		return address;
	return ((void *(*) (unsigned long, void *) ) address)(getauxval(AT_HWCAP), NULL);
}

void rebind_definition(struct dynamic_module *module, ElfW(Sym) * symbol, void *replacement)
{
	uintptr_t original = (uintptr_t) rebind_address_of(module, symbol);
	uint64_t bit, *word = filter_word(original, &bit);

	if (!may_write(module, symbol))
		return;
	symbol->st_info = ELF64_ST_INFO(ELF64_ST_BIND(symbol->st_info), STT_FUNC);
	store_release(&symbol->st_value, (uintptr_t) replacement - module->loaded.bias);
	*word |= bit;
	if (rebinding_count < ARRAY_SIZE(rebindings))
		rebindings[rebinding_count++] =
			(struct rebinding){ original, (uintptr_t) replacement,
					    module->strings + symbol->st_name };
}

static ElfW(Sym) * default_version(const struct dynamic_module *module, const char *name)
{
	ElfW(Sym) *symbol = NULL;

	while ((symbol = dynamic_next_function(module, name, symbol)) &&
	       !dynamic_is_default_version(module, symbol))
		continue;
	return symbol;
}

void *rebind_find_in_libc(const char *name)
{
	const struct dynamic_module *const parts[] = { &known_modules.threads,
						       &known_modules.libc };

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		const ElfW(Sym) *symbol = default_version(parts[i], name);

		if (symbol)
			return rebind_address_of(parts[i], symbol);
	}
	return NULL;
}

/* An older symbol version at another address behaves differently, so it is left alone. */
static bool rebind_default(struct dynamic_module *module, const struct hook *hook)
{
	ElfW(Sym) *symbol = default_version(module, hook->name);
	uintptr_t value;

	if (!symbol)
		return false;
	value = symbol->st_value;
	if (hook->original)
		*(void **) hook->original = rebind_address_of(module, symbol);
	for (symbol = NULL; (symbol = dynamic_next_function(module, hook->name, symbol));) {
		if (symbol->st_value == value)
			rebind_definition(module, symbol, hook->replacement);
	}
	return true;
}

/*
 * For old programs, libpthread also has copies of some of libc's functions, such as fork. New
 * programs can bind to those copies too, so they are redirected as well.
 */
static void rebind_in_libpthread(const struct hook *hook, bool is_in_libc)
{
	struct dynamic_module *threads = &known_modules.threads;

	if (rebind_default(threads, hook) || !is_in_libc)
		return;
	for (ElfW(Sym) *copy = NULL; (copy = dynamic_next_function(threads, hook->name, copy));)
		rebind_definition(threads, copy, hook->replacement);
}

void rebind_definitions(struct dynamic_module *module, const struct hook *hooks)
{
	for (const struct hook *hook = hooks; hook->name; hook++) {
		const bool is_there = rebind_default(module, hook);

		if (module == &known_modules.libc)
			rebind_in_libpthread(hook, is_there);
	}
	dynamic_module_protect(&known_modules.threads);
}

/*
 * Updates a slot that points to a rebound function. If a name is given, only a rebinding of that
 * name applies, because two functions can share an address and still need different hooks.
 */
static void follow(struct dynamic_module *module, uintptr_t *slot, const char *name)
{
	uint64_t bit, *word = filter_word(*slot, &bit);

	for (size_t i = 0; (*word & bit) && i < rebinding_count; i++) {
		if (rebindings[i].original != *slot ||
		    (name && strcmp(rebindings[i].name, name) != 0))
			continue;
		/*
		 * The hook may itself have been hooked, so the loop goes on to the end of the list.
		 */
		if (may_write(module, slot))
			store_relaxed(slot, rebindings[i].replacement);
	}
}

static void follow_reference(struct dynamic_module *module, const ElfW(Sym) * symbol,
			     uintptr_t *slot, const void *unused)
{
	(void) unused;
	/*
	 * A copy relocation. The copied variable may point to malloc, as libxml2's xmlMalloc does.
	 */
	if (ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT &&
	    (uintptr_t) slot == module->loaded.bias + symbol->st_value) {
		for (size_t i = 0; i < symbol->st_size / sizeof(*slot); i++)
			follow(module, slot + i, NULL);
	} else if (ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT) {
		follow(module, slot, module->strings + symbol->st_name);
	}
}

void rebind_references(struct dynamic_module *module)
{
	dynamic_references_visit(module, follow_reference, NULL);
}

static void follow_in_segments(struct dynamic_module *module, unsigned type, unsigned rights,
			       const char *name)
{
	for (unsigned i = 0; i < module->loaded.header_count; i++) {
		const ElfW(Phdr) *header = &module->loaded.headers[i];
		uintptr_t start = module->loaded.bias + header->p_vaddr;

		if (header->p_type != type || (header->p_flags & rights) != rights)
			continue;
		for (uintptr_t at = start & -sizeof(at); at + sizeof(at) <= start + header->p_memsz;
		     at += sizeof(at))
			follow(module, (uintptr_t *) at, name);
	}
}

void rebind_loader_variables(struct dynamic_module *loader)
{
	follow_in_segments(loader, PT_GNU_RELRO, 0, NULL);
}

void rebind_stored_pointers(struct dynamic_module *module, const char *name)
{
	follow_in_segments(module, PT_LOAD, PF_W, name);
}
