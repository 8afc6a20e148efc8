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

static bool is_program(const struct landmarks *landmarks, const struct process_module *module)
{
	char path[4096] = "";

	return readlink(proc_path(landmarks->pid, "exe").text, path, sizeof(path) - 1) > 0 &&
	       !strcmp(path, module->path);
}

static enum code_owner classify(struct landmarks *landmarks, const struct process_module *module)
{
	if (is_named(module, "libc@(.so.6|-2.*.so)*") && !landmarks->libc) {
		landmarks->libc = module;
		return CODE_OF_LIBC;
	}
	if (is_named(module, "ld-@(linux|musl|2.)*")) {
		landmarks->has_loader = true;
		return CODE_OFF_LIMITS;
	}
	if (string_starts_with(path_base_name(module->path), landmarks->library))
		landmarks->ours = module;
	landmarks->has_sanitizer |= is_named(module, "lib@([atl]san.so|clang_rt.)*");
	if (tracer_library_of(module->path))
		return is_hook_library(module->path) ? CODE_OF_HOOKS : CODE_OFF_LIMITS;
	if (!process_view_find_function(&landmarks->view, module, "malloc"))
		return CODE_OF_PROGRAM;
	landmarks->has_own_malloc |= is_program(landmarks, module);
	return CODE_OFF_LIMITS;
}

static bool may_have_signal_return(const struct landmarks *landmarks,
				   const struct proc_mapping *mapping)
{
	return mapping->is_executable &&
	       (IS_SIGNAL_RETURN_IN_LIBC
			? landmarks_owner(landmarks, mapping->start) == CODE_OF_LIBC
			: !strcmp(mapping->name, "[vdso]"));
}

/* No function's symbol leads to it, so we search for its code. */
static uintptr_t find_signal_return(const struct landmarks *landmarks, const mapping_list *mappings)
{
	uintptr_t address = 0;

	vector_for_each(mapping, mappings) {
		size_t size = mapping->end - mapping->start;
		char *bytes, *found;

		if (address || !may_have_signal_return(landmarks, mapping))
			continue;
		bytes = xcalloc(size, 1);
		if (proc_read_memory(landmarks->pid, mapping->start, bytes, size) &&
		    (found = memmem(bytes, size, SIGNAL_RETURN_CODE, SIGNAL_RETURN_SIZE)))
			address = mapping->start + (found - bytes);
		free(bytes);
	}
	return address;
}

void landmarks_init(struct landmarks *landmarks, pid_t pid, const struct process_reader *reader,
		    const char *library)
{
	mapping_list mappings = proc_mappings(pid);

	*landmarks = (struct landmarks){ .pid = pid, .library = library };
	process_view_init(&landmarks->view, pid, &mappings, reader);
	vector_for_each(module, &landmarks->view.modules)
		vector_push(&landmarks->owners, classify(landmarks, module));
	if (landmarks->ours)
		landmarks->attach_function = process_view_find_function(
			&landmarks->view, landmarks->ours, ATTACH_FUNCTION);
	if (landmarks->libc) {
		landmarks->dlopen =
			process_view_find_function(&landmarks->view, landmarks->libc, "dlopen");
		landmarks->syscall =
			process_view_find_function(&landmarks->view, landmarks->libc, "syscall");
		landmarks->pthread_create = process_view_find_function(
			&landmarks->view, landmarks->libc, "pthread_create");
		landmarks->sched_yield = process_view_find_function(&landmarks->view,
								    landmarks->libc, "sched_yield");
		landmarks->signal_return = find_signal_return(landmarks, &mappings);
		landmarks->errno_offset = processor_find_errno(
			pid, process_view_find_function(&landmarks->view, landmarks->libc,
							"__errno_location"));
	}
	proc_mappings_deinit(&mappings);
}

void landmarks_deinit(struct landmarks *landmarks)
{
	process_view_deinit(&landmarks->view);
	vector_deinit(&landmarks->owners);
}

enum code_owner landmarks_owner(const struct landmarks *landmarks, uintptr_t address)
{
	if (address - landmarks->signal_return < SIGNAL_RETURN_SIZE)
		return CODE_OFF_LIMITS;
	for (size_t i = 0; i < landmarks->owners.count; i++) {
		const struct process_module *module = &landmarks->view.modules.items[i];

		if (address >= module->start && address < module->end)
			return landmarks->owners.items[i];
	}
	return CODE_OFF_LIMITS;
}
