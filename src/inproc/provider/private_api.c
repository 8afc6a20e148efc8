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

EXPORT struct page_part lttng_ust_callstack_private_data_in(uintptr_t page, size_t page_size)
{
	const struct page_part whole = { page, page + page_size };
	struct page_part data = { .start = whole.end, .end = whole.start };
	struct loaded_module module;

	/* A thread that was stopped for good may hold the loader's lock. */
	if (!(USE_DL_FIND_OBJECT || permanent_module_at(page)) || !module_find(page, &module))
		return whole;
	for (unsigned i = 0; i < module.header_count; i++) {
		const ElfW(Phdr) *header = &module.headers[i];
		uintptr_t start = MAX(module.bias + header->p_vaddr, whole.start);
		uintptr_t end = MIN(module.bias + header->p_vaddr + header->p_memsz, whole.end);

		if (header->p_type == PT_LOAD && header->p_flags & PF_W && start < end)
			data = (struct page_part){ MIN(data.start, start), MAX(data.end, end) };
	}
	return data.start < data.end ? data : whole;
}
