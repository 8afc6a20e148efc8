/* SPDX-License-Identifier: MIT */
/* Asks the loader which module holds an address. */
#include <string.h>

#include "common/base/compiler.h"
#include "common/system/system.h"
#include "stack/modules/loaded_module.h"
#include "stack/modules/loader_object.h"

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
	/* glibc has our fields near words 90 and 110, in a structure of over 140. */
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
/* The loader may round the ends of itself and of the vDSO. */
static bool has_range_at(const struct link_map *map, const struct loaded_module *module,
			 size_t offset)
{
	const uintptr_t *range = (const void *) ((const char *) map + offset);

	return range[0] == module->start && range[1] < module->end + SMALLEST_PAGE &&
	       range[1] + SMALLEST_PAGE > module->end;
}
#endif

/* The first offset in the private part of a link map at which every module fits. 0 if none. */
static size_t find_offset(const struct module_listing *listing,
			  bool (*fits)(const struct link_map *, const struct loaded_module *,
				       size_t))
{
	for (size_t offset = sizeof(struct link_map); offset < MAX_FIELD_WORDS * sizeof(void *);
	     offset += sizeof(void *)) {
		const struct link_map *map = listing->first_map;
		size_t i = 0;

		/* In another namespace, the loader's link map is a stand-in with a name of its own.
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
