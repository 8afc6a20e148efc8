/* SPDX-License-Identifier: MIT */
#include "tool/record/attach/remote_symbols.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#include "common/format/tracer_library.h"
#include "protocol/control/attach_order.h"
#include "tool/base/system/path.h"
#include "tool/base/system/proc_files.h"
#include "tool/base/util/strings.h"
#include "tool/record/attach/processor.h"

#define SIGNAL_RETURN_SIZE (sizeof(SIGNAL_RETURN_CODE) - 1)

static bool is_named(const struct process_module *module, const char *pattern)
{
	return !fnmatch(pattern, path_base_name(module->path), FNM_EXTMATCH);
}

static bool is_program(const struct remote_symbols *symbols, const struct process_module *module)
{
	char path[4096] = "";

	return readlink(proc_path(symbols->pid, "exe").text, path, sizeof(path) - 1) > 0 &&
	       !strcmp(path, module->path);
}

static enum code_owner classify(struct remote_symbols *symbols, const struct process_module *module)
{
	if (is_named(module, "libc@(.so.6|-2.*.so)*") && !symbols->libc) {
		symbols->libc = module;
		return CODE_OF_LIBC;
	}
	if (is_named(module, "ld-@(linux|musl|2.)*")) {
		symbols->has_loader = true;
		return CODE_OFF_LIMITS;
	}
	if (string_starts_with(path_base_name(module->path), symbols->library))
		symbols->ours = module;
	symbols->has_sanitizer |= is_named(module, "lib@([atl]san.so|clang_rt.)*");
	if (tracer_library_of(module->path))
		return is_hook_library(module->path) ? CODE_OF_HOOKS : CODE_OFF_LIMITS;
	if (!process_view_find_function(&symbols->view, module, "malloc"))
		return CODE_OF_PROGRAM;
	symbols->has_own_malloc |= is_program(symbols, module);
	return CODE_OFF_LIMITS;
}

static bool may_have_signal_return(const struct remote_symbols *symbols,
				   const struct proc_mapping *mapping)
{
	return mapping->is_executable &&
	       (IS_SIGNAL_RETURN_IN_LIBC
			? remote_symbols_owner(symbols, mapping->start) == CODE_OF_LIBC
			: !strcmp(mapping->name, "[vdso]"));
}

/* The sigreturn trampoline has no exported symbol, so we search for its code. */
static uintptr_t find_signal_return(const struct remote_symbols *symbols,
				    const mapping_list *mappings)
{
	uintptr_t address = 0;

	vector_for_each(mapping, mappings) {
		size_t size = mapping->end - mapping->start;
		char *bytes, *found;

		if (address || !may_have_signal_return(symbols, mapping))
			continue;
		bytes = xcalloc(size, 1);
		if (proc_read_memory(symbols->pid, mapping->start, bytes, size) &&
		    (found = memmem(bytes, size, SIGNAL_RETURN_CODE, SIGNAL_RETURN_SIZE)))
			address = mapping->start + (found - bytes);
		free(bytes);
	}
	return address;
}

bool remote_symbols_init(struct remote_symbols *symbols, pid_t pid,
			 const struct process_reader *reader, const char *library)
{
	mapping_list mappings = proc_mappings(pid);

	*symbols = (struct remote_symbols){ .pid = pid, .library = library };
	if (!process_view_init(&symbols->view, pid, &mappings, reader)) {
		proc_mappings_deinit(&mappings);
		return false;
	}
	vector_for_each(module, &symbols->view.modules)
		vector_push(&symbols->owners, classify(symbols, module));
	if (symbols->ours)
		symbols->attach_function =
			process_view_find_function(&symbols->view, symbols->ours, ATTACH_FUNCTION);
	if (symbols->libc) {
		symbols->dlopen =
			process_view_find_function(&symbols->view, symbols->libc, "dlopen");
		symbols->syscall =
			process_view_find_function(&symbols->view, symbols->libc, "syscall");
		symbols->pthread_create =
			process_view_find_function(&symbols->view, symbols->libc, "pthread_create");
		symbols->sched_yield =
			process_view_find_function(&symbols->view, symbols->libc, "sched_yield");
		symbols->signal_return = find_signal_return(symbols, &mappings);
		symbols->errno_offset = processor_find_errno(
			pid, process_view_find_function(&symbols->view, symbols->libc,
							"__errno_location"));
	}
	proc_mappings_deinit(&mappings);
	return true;
}

void remote_symbols_deinit(struct remote_symbols *symbols)
{
	process_view_deinit(&symbols->view);
	vector_deinit(&symbols->owners);
}

enum code_owner remote_symbols_owner(const struct remote_symbols *symbols, uintptr_t address)
{
	if (address - symbols->signal_return < SIGNAL_RETURN_SIZE)
		return CODE_OFF_LIMITS;
	for (size_t i = 0; i < symbols->owners.count; i++) {
		const struct process_module *module = &symbols->view.modules.items[i];

		if (address >= module->start && address < module->end)
			return symbols->owners.items[i];
	}
	return CODE_OFF_LIMITS;
}
