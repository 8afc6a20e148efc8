#include "inproc/provider/private_api.h"

#include <sys/param.h>

#include "inproc/modules/loaded_module.h"
#include "inproc/provider/thread_state.h"

EXPORT void lttng_ust_callstack_private_forked(void)
{
	threads_after_fork_in_child();
}

EXPORT void lttng_ust_callstack_private_visit_memory(void (*visit)(uintptr_t start, size_t size))
{
	threads_visit_memory(visit);
}

EXPORT uintptr_t lttng_ust_callstack_private_data_start(uintptr_t page, size_t page_size)
{
	struct loaded_module module;
	uintptr_t first = page + page_size;

	/* A thread that was stopped for good may hold the loader's lock. */
	if (!(USE_DL_FIND_OBJECT || permanent_module_at(page)) || !module_find(page, &module))
		return page;
	for (unsigned i = 0; i < module.header_count; i++) {
		const ElfW(Phdr) *header = &module.headers[i];
		uintptr_t start = module.bias + header->p_vaddr;

		if (header->p_type == PT_LOAD && header->p_flags & PF_W &&
		    start + header->p_memsz > page)
			first = MIN(first, MAX(start, page));
	}
	return first < page + page_size ? first : page;
}
