/*
 * Before glibc 2.35, libgcc finds each frame's module with dl_iterate_phdr, under the loader's
 * lock. For the oracle's walks we answer from a copy of the modules that were there at the start,
 * so that only a frame in a later one takes that lock.
 */
#include <dlfcn.h>
#include <link.h>
#include <stddef.h>

typedef int module_visitor(struct dl_phdr_info *module, size_t size, void *data);

static struct dl_phdr_info first_modules[64];
static size_t first_module_count;
static __thread __attribute__((tls_model("initial-exec"))) int walks_under_way;

#define AS_ORACLE(statement) (walks_under_way++, (statement), walks_under_way--)

int dl_iterate_phdr(module_visitor *visit, void *data)
{
	static int (*real)(module_visitor * visit, void *data);
	int result;

	/* Without the loader's counters, libgcc leaves its cache alone, which needs the lock too.
	 */
	for (size_t i = 0; walks_under_way && i < first_module_count; i++) {
		if ((result = visit(&first_modules[i], offsetof(struct dl_phdr_info, dlpi_adds),
				    data)))
			return result;
	}
	if (!real)
		real = dlsym(RTLD_NEXT, "dl_iterate_phdr");
	return real(visit, data);
}

static int copy_module(struct dl_phdr_info *module, size_t size, void *unused)
{
	first_modules[first_module_count++] = *module;
	return first_module_count == sizeof(first_modules) / sizeof(*first_modules);
}

static void copy_first_modules(void)
{
	dl_iterate_phdr(copy_module, NULL);
}

struct module_search {
	uintptr_t address, start, bias;
	const char *path;
};

static int holds_address(struct dl_phdr_info *module, size_t size, void *data)
{
	struct module_search *search = data;

	for (int i = 0; i < module->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &module->dlpi_phdr[i];

		if (segment->p_type == PT_LOAD &&
		    search->address - module->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
			*search = (struct module_search){ search->address,
							  module->dlpi_addr + segment->p_vaddr,
							  module->dlpi_addr, module->dlpi_name };
			return 1;
		}
	}
	return 0;
}

static const char *locate(uintptr_t address, uintptr_t *offset)
{
	struct module_search search = { address };

	AS_ORACLE(dl_iterate_phdr(holds_address, &search));
	*offset = address - search.bias;
	return search.path ? name_of(search.start, search.path) : "";
}
