/* SPDX-License-Identifier: MIT */
/* Finds the module that holds an address, and its program headers, from the loader's data. */
#include <string.h>

#include "common/base/compiler.h"
#include "common/system/system.h"
#include "stack/modules/loaded_module.h"
#include "stack/modules/loader_object.h"

/*
 * The private members of glibc's struct link_map that locate a module's program headers.
 *
 * ELF allows the program headers to be anywhere, even outside the loaded segments, and tools such
 * as BOLT and patchelf move them. The loader's public interface returns them only under its lock.
 * So at start-up we search struct link_map for these members, and accept an offset only if it gives
 * the right values for every loaded module.
 */
struct link_map_headers {
	const ElfW(Phdr) * headers;
	ElfW(Addr) entry;
	ElfW(Half) count;
};

enum {
	/* The members that we search for are near words 90 and 110, in a structure of over 140. */
	MAX_FIELD_WORDS = 128
};

static size_t fields_offset; /* 0 if it is not known */

static const struct link_map_headers *fields_at(const struct link_map *map, size_t offset)
{
	return (const void *) ((const char *) map + offset);
}

static bool has_headers_at(const struct link_map *map, const struct loaded_module *module,
			   size_t offset)
{
	return fields_at(map, offset)->headers == module->headers &&
	       fields_at(map, offset)->count == module->header_count;
}

#if !USE_DL_FIND_OBJECT
/* The loader may round the end addresses of itself and of the vDSO, so allow a page either way. */
static bool has_range_at(const struct link_map *map, const struct loaded_module *module,
			 size_t offset)
{
	const uintptr_t *range = (const void *) ((const char *) map + offset);

	return range[0] == module->start && range[1] < module->end + SMALLEST_PAGE &&
	       range[1] + SMALLEST_PAGE > module->end;
}
#endif

/*
 * Returns the first offset in the private part of struct link_map at which fits is true for every
 * module, or 0 if there is none.
 */
static size_t find_offset(const struct module_listing *listing,
			  bool (*fits)(const struct link_map *, const struct loaded_module *,
				       size_t))
{
	for (size_t offset = sizeof(struct link_map); offset < MAX_FIELD_WORDS * sizeof(void *);
	     offset += sizeof(void *)) {
		const struct link_map *map = listing->first_map;
		size_t i = 0;

		/*
		 * Skip a link map with another name. Outside the first namespace, the loader's link
		 * map is such a proxy.
		 */
		for (; i < listing->count; i++, map = map->l_next) {
			if (map->l_name == listing->modules[i].path &&
			    !fits(map, &listing->modules[i], offset))
				break;
		}
		if (i == listing->count)
			return offset;
	}
	return 0;
}

void module_find_init(const struct module_listing *listing)
{
	store_relaxed(&fields_offset, find_offset(listing, has_headers_at));
#if !USE_DL_FIND_OBJECT
	const size_t range_offset = find_offset(listing, has_range_at);
	const struct link_map *last_start_up = listing->first_map;

	for (size_t i = 1; i < listing->start_up_count; i++)
		last_start_up = last_start_up->l_next;
	if (range_offset)
		loader_list_init(last_start_up, range_offset);
#endif
}

/*
 * The fallback: linkers normally put the program headers in the first page, after the ELF header.
 */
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
	struct loader_object found;

	if (!loader_find_object(address, &found))
		return false;
	*ret = (struct loaded_module){
		.start = found.start,
		.end = found.end,
		.bias = found.map->l_addr,
		.path = found.map->l_name,
	};
	if (likely(offset)) {
		ret->headers = fields_at(found.map, offset)->headers;
		ret->header_count = fields_at(found.map, offset)->count;
	} else {
		find_headers_in_first_page(ret);
	}
	return true;
}

bool module_is_loaded_at(uintptr_t address)
{
	return loader_has_object_at(address);
}

bool module_find(uintptr_t address, struct loaded_module *ret)
{
	const struct loaded_module *permanent = permanent_module_at(address);

	if (!permanent)
		return module_find_unloadable(address, ret);
	*ret = *permanent;
	return true;
}
