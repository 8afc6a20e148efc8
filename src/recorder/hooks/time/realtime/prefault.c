/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/time/realtime/prefault.h"

#include <string.h>

#include "recorder/link/tracer_costs.h"
#include "recorder/output/output.h"
#include "recorder/rebind/known_modules.h"
#include "recorder/scan/mappings.h"
#include "recorder/ust/lttng.h"
#include "stack/modules/loaded_module.h"

static bool is_in_tracer_module(uintptr_t address)
{
	return is_tracer_code((const void *) address) ||
	       dynamic_module_holds(&known_modules.own, (const void *) address);
}

static void prefault_if_tracers(const struct kernel_mapping *mapping)
{
	if (mapping->is_readable &&
	    (mapping->is_shared ? recording_link_owns_file(mapping->name) ||
					  strstr(mapping->name, "shm-ust-consumer")
				: is_in_tracer_module(mapping->start)))
		tracer_prefault(mapping->start, mapping->end - mapping->start,
				mapping->is_writable);
}

/*
 * The tables run from their index to the end of their segment. What comes before them is left
 * alone, or the program's own faults on its constants would be hidden.
 */
static void prefault_unwind_tables(const struct loaded_module *module)
{
	const ElfW(Phdr) *end = module->headers + module->header_count;

	for (const ElfW(Phdr) *index = module->headers; index < end; index++) {
		for (const ElfW(Phdr) *segment = module->headers;
		     (index->p_type == PT_GNU_EH_FRAME || index->p_type == PT_ARM_EXIDX) &&
		     segment < end;
		     segment++) {
			const uintptr_t offset = index->p_vaddr - segment->p_vaddr;

			if (segment->p_type == PT_LOAD && offset < segment->p_filesz)
				tracer_prefault(module->bias + index->p_vaddr,
						segment->p_filesz - offset, false);
		}
	}
}

static void prefault_workspace(uintptr_t start, size_t size)
{
	tracer_prefault(start, size, true);
}

void prefault_process(void)
{
	size_t count;
	const struct loaded_module *modules = permanent_modules(&count);

	store_relaxed(&tracer_prefaults, true);
	for (size_t i = 0; i < count; i++)
		prefault_unwind_tables(&modules[i]);
	output_visit_memory(prefault_workspace);
	if (lttng.provider)
		lttng.provider->visit_memory(prefault_workspace);
	if (!mappings_open())
		return;
	mappings_visit(prefault_if_tracers);
	mappings_close();
}

void prefault_thread(void)
{
	output_prepare_thread();
	lttng_prepare_thread();
}
