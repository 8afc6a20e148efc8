#include "tool/record/attach/landmarks.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#include "common/format/tracer_library.h"
#include "common/recording/attach_order.h"
#include "tool/system/path.h"
#include "tool/system/proc_files.h"
#include "tool/util/strings.h"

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

/* It is no exported symbol: mov $SYS_rt_sigreturn, %rax; syscall */
static uintptr_t find_signal_return(const struct landmarks *landmarks, const mapping_list *mappings)
{
	static const unsigned char code[] = { 0x48, 0xc7, 0xc0, 0x0f, 0, 0, 0, 0x0f, 0x05 };
	uintptr_t address = 0;

	vector_for_each(mapping, mappings) {
		size_t size = mapping->end - mapping->start;
		char *bytes, *found;

		if (address || !mapping->is_executable ||
		    landmarks_owner(landmarks, mapping->start) != CODE_OF_LIBC)
			continue;
		bytes = xcalloc(size, 1);
		if (proc_read_memory(landmarks->pid, mapping->start, bytes, size) &&
		    (found = memmem(bytes, size, code, sizeof(code))))
			address = mapping->start + (found - bytes);
		free(bytes);
	}
	return address;
}

/* __errno_location begins by loading or adding it: mov DISTANCE(%rip), %rax */
static intptr_t find_errno_offset(const struct landmarks *landmarks)
{
	uintptr_t function =
		process_view_find_function(&landmarks->view, landmarks->libc, "__errno_location");
	unsigned char code[32];
	intptr_t offset;
	int32_t distance;

	if (!proc_read_memory(landmarks->pid, function, code, sizeof(code)))
		return 0;
	for (size_t at = 0, end = 3 + sizeof(distance); end <= sizeof(code); at++, end++) {
		if (code[at] != 0x48 || (code[at + 1] != 0x8b && code[at + 1] != 0x03) ||
		    code[at + 2] != 0x05)
			continue;
		memcpy(&distance, code + at + 3, sizeof(distance));
		return proc_read_memory(landmarks->pid, function + end + distance, &offset,
					sizeof(offset)) &&
				       offset < 0
			       ? offset
			       : 0;
	}
	return 0;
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
		landmarks->errno_offset = find_errno_offset(landmarks);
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
	for (size_t i = 0; i < landmarks->owners.count; i++) {
		const struct process_module *module = &landmarks->view.modules.items[i];

		if (address >= module->start && address < module->end)
			return landmarks->owners.items[i];
	}
	return CODE_OFF_LIMITS;
}
