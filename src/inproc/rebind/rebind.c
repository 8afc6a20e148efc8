#include "inproc/rebind/rebind.h"

#include <string.h>
#include <sys/auxv.h>

#include "common/base/compiler.h"

struct rebinding {
	uintptr_t original, replacement;
	const char *name;
};

/* Only those made at start-up are read again, so it may fill up later. */
static struct rebinding rebindings[1024];
static size_t rebinding_count;
static uint64_t filter[64]; /* a bit for each original, so that other words cost one test */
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
	void *address = (void *) (module->bias + symbol->st_value);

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
	store_release(&symbol->st_value, (uintptr_t) replacement - module->bias);
	*word |= bit;
	if (rebinding_count < ARRAY_SIZE(rebindings))
		rebindings[rebinding_count++] =
			(struct rebinding){ original, (uintptr_t) replacement,
					    module->strings + symbol->st_name };
}

void rebind_definitions(struct dynamic_module *module, const struct hook *hooks)
{
	for (const struct hook *hook = hooks; hook->name; hook++) {
		ElfW(Sym) *symbol = NULL;
		uintptr_t value = 0;

		while ((symbol = dynamic_next_function(module, hook->name, symbol))) {
			if (!dynamic_is_default_version(module, symbol))
				continue;
			value = symbol->st_value;
			if (hook->original)
				*(void **) hook->original = rebind_address_of(module, symbol);
		}
		/* An older version with other code behaves otherwise, and is left alone. */
		while ((symbol = dynamic_next_function(module, hook->name, symbol))) {
			if (symbol->st_value == value)
				rebind_definition(module, symbol, hook->replacement);
		}
	}
}

/* With a name, only its own rebinding will do: functions with one address may differ in meaning. */
static void follow(struct dynamic_module *module, uintptr_t *slot, const char *name)
{
	uint64_t bit, *word = filter_word(*slot, &bit);

	for (size_t i = 0; (*word & bit) && i < rebinding_count; i++) {
		if (rebindings[i].original != *slot ||
		    (name && strcmp(rebindings[i].name, name) != 0))
			continue;
		if (may_write(module, slot))
			store_relaxed(slot, rebindings[i].replacement);
		return;
	}
}

static void follow_reference(struct dynamic_module *module, const ElfW(Sym) * symbol,
			     uintptr_t *slot, const void *unused)
{
	(void) unused;
	/* A program's copy of a library's variable, which may point to malloc, as xmlMalloc does.
	 */
	if (ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT &&
	    (uintptr_t) slot == module->bias + symbol->st_value) {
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

void rebind_loader_variables(struct dynamic_module *loader)
{
	for (unsigned i = 0; i < loader->header_count; i++) {
		const ElfW(Phdr) *header = &loader->headers[i];
		uintptr_t start = loader->bias + header->p_vaddr;

		for (uintptr_t at = start & -sizeof(at);
		     header->p_type == PT_GNU_RELRO && at + sizeof(at) <= start + header->p_memsz;
		     at += sizeof(at))
			follow(loader, (uintptr_t *) at, NULL);
	}
}
