/* Asks the loader which module holds an address. */
#include <dlfcn.h>
#include <string.h>

#include "inproc/modules/loaded_module.h"
#include "inproc/support/system.h"

#if USE_DL_FIND_OBJECT

bool module_find_unloadable(uintptr_t address, struct loaded_module *ret)
{
	struct dl_find_object found;
	const ElfW(Ehdr) * elf;

	if (_dl_find_object((void *) address, &found) != 0 || !found.dlfo_link_map)
		return false;
	*ret = (struct loaded_module){
		.start = (uintptr_t) found.dlfo_map_start,
		.end = (uintptr_t) found.dlfo_map_end,
		.bias = found.dlfo_link_map->l_addr,
		.path = found.dlfo_link_map->l_name,
	};
	/* Linkers put the program headers in the first page, with the ELF header. */
	elf = found.dlfo_map_start;
	if (ret->start % SMALLEST_PAGE == 0 && !__builtin_memcmp(elf->e_ident, ELFMAG, SELFMAG) &&
	    elf->e_phoff % sizeof(uintptr_t) == 0 && elf->e_phoff < SMALLEST_PAGE &&
	    elf->e_phnum <= (SMALLEST_PAGE - elf->e_phoff) / sizeof(ElfW(Phdr))) {
		ret->headers = (const void *) (ret->start + elf->e_phoff);
		ret->header_count = elf->e_phnum;
	}
	return true;
}

bool module_is_loaded_at(uintptr_t address)
{
	struct dl_find_object found;

	return _dl_find_object((void *) address, &found) == 0;
}

#else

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
