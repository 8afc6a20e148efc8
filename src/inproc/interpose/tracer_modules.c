#include "inproc/interpose/tracer_modules.h"

#include <string.h>
#include <unistd.h>

#include "common/base/compiler.h"
#include "common/format/tracer_library.h"

static struct tracer_module modules[16];
static size_t module_count;

static int consider_module(struct dl_phdr_info *info, size_t size, void *context)
{
	const char *slash = strrchr(info->dlpi_name, '/');
	struct tracer_module module = { .path = info->dlpi_name,
					.name = slash ? slash + 1 : info->dlpi_name,
					.bias = info->dlpi_addr,
					.start = UINTPTR_MAX };
	uintptr_t page_mask = -(uintptr_t) getpagesize();

	(void) size, (void) context;
	if (!tracer_library_of(module.name))
		return 0;
	for (int i = 0; i < info->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
		uintptr_t start = module.bias + segment->p_vaddr, end = start + segment->p_memsz;

		if (segment->p_type == PT_LOAD) {
			module.start = start < module.start ? start : module.start;
			module.end = end;
		} else if (segment->p_type == PT_GNU_RELRO) {
			module.read_only_start = start & page_mask;
			module.read_only_end = end & page_mask;
		} else if (segment->p_type == PT_DYNAMIC && (segment->p_flags & PF_W)) {
			module.dynamic = (ElfW(Dyn) *) start;
		}
	}
	modules[module_count++] = module;
	return module_count == ARRAY_SIZE(modules);
}

const struct tracer_module *tracer_modules(size_t *ret_count)
{
	if (!module_count)
		dl_iterate_phdr(consider_module, NULL);
	*ret_count = module_count;
	return modules;
}

const struct tracer_module *tracer_module_at(const void *address)
{
	for (size_t i = 0; i < module_count; i++) {
		if ((uintptr_t) address >= modules[i].start && (uintptr_t) address < modules[i].end)
			return &modules[i];
	}
	return NULL;
}
