/* Asks the loader which module holds an address. */
#include <dlfcn.h>
#include <string.h>

#include "common/base/compiler.h"
#include "inproc/modules/loaded_module.h"
#include "inproc/support/system.h"

#if USE_DL_FIND_OBJECT

/*
 * ELF lets the program headers be anywhere, even outside the loaded segments, and post-linkers such
 * as BOLT and patchelf move them. The loader knows, but tells only under its lock. So we look for
 * these fields in the private part of its struct link_map, and trust them if they are right for
 * every module that it lists.
 */
struct link_map_headers {
	const ElfW(Phdr) * headers;
	ElfW(Addr) entry;
	ElfW(Half) count;
};

enum {
	MAX_FIELD_WORDS = 128 /* glibc has them near word 90, in a structure of over 140 */
};

static size_t fields_offset; /* 0 if it is not known */

static const struct link_map_headers *fields_at(const struct link_map *map, size_t offset)
{
	return (const void *) ((const char *) map + offset);
}

static bool are_fields_at(const struct loaded_module *modules, size_t count, size_t offset)
{
	bool has_compared = false;

	for (const struct loaded_module *module = modules; module < modules + count; module++) {
		const struct link_map_headers *fields;
		struct dl_find_object found;

		/* It knows no module whose dlopen is still under way. */
		if (_dl_find_object((void *) module->start, &found) != 0 || !found.dlfo_link_map)
			continue;
		fields = fields_at(found.dlfo_link_map, offset);
		if (fields->headers != module->headers || fields->count != module->header_count)
			return false;
		has_compared = true;
	}
	return has_compared;
}

void module_find_init(const struct loaded_module *modules, size_t count)
{
	for (size_t word = sizeof(struct link_map) / sizeof(void *); word < MAX_FIELD_WORDS;
	     word++) {
		if (are_fields_at(modules, count, word * sizeof(void *))) {
			store_relaxed(&fields_offset, word * sizeof(void *));
			return;
		}
	}
}

/* Where linkers put them: in the first page, with the ELF header. */
static void find_headers_in_first_page(struct loaded_module *module)
{
	const ElfW(Ehdr) *elf = (const void *) module->start;

	if (module->start % SMALLEST_PAGE == 0 &&
	    !__builtin_memcmp(elf->e_ident, ELFMAG, SELFMAG) &&
	    elf->e_phoff % sizeof(uintptr_t) == 0 && elf->e_phoff < SMALLEST_PAGE &&
	    elf->e_phnum <= (SMALLEST_PAGE - elf->e_phoff) / sizeof(ElfW(Phdr))) {
		module->headers = (const void *) (module->start + elf->e_phoff);
		module->header_count = elf->e_phnum;
	}
}

bool module_find_unloadable(uintptr_t address, struct loaded_module *ret)
{
	size_t offset = load_relaxed(&fields_offset);
	struct dl_find_object found;

	if (_dl_find_object((void *) address, &found) != 0 || !found.dlfo_link_map)
		return false;
	*ret = (struct loaded_module){
		.start = (uintptr_t) found.dlfo_map_start,
		.end = (uintptr_t) found.dlfo_map_end,
		.bias = found.dlfo_link_map->l_addr,
		.path = found.dlfo_link_map->l_name,
	};
	if (likely(offset)) {
		ret->headers = fields_at(found.dlfo_link_map, offset)->headers;
		ret->header_count = fields_at(found.dlfo_link_map, offset)->count;
	} else {
		find_headers_in_first_page(ret);
	}
	return true;
}

bool module_is_loaded_at(uintptr_t address)
{
	struct dl_find_object found;

	return _dl_find_object((void *) address, &found) == 0;
}

#else

void module_find_init(const struct loaded_module *modules, size_t count)
{
	(void) modules;
	(void) count;
}

struct search {
	uintptr_t address;
	struct loaded_module *module;
};

static int holds_address(struct dl_phdr_info *info, size_t size, void *data)
{
	struct search *search = data;

	(void) size;
	module_describe(info, search->module);
	return search->address >= search->module->start && search->address < search->module->end;
}

bool module_find_unloadable(uintptr_t address, struct loaded_module *ret)
{
	return dl_iterate_phdr(holds_address, &(struct search){ address, ret });
}

bool module_is_loaded_at(uintptr_t address)
{
	struct loaded_module module;

	return module_find_unloadable(address, &module);
}

#endif

bool module_find(uintptr_t address, struct loaded_module *ret)
{
	const struct loaded_module *permanent = permanent_module_at(address);

	if (!permanent)
		return module_find_unloadable(address, ret);
	*ret = *permanent;
	return true;
}
