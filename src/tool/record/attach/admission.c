/* SPDX-License-Identifier: MIT */
#include "tool/record/attach/admission.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/format/tracer_library.h"
#include "tool/base/system/installation.h"
#include "tool/base/system/proc_files.h"
#include "tool/base/util/message.h"
#include "tool/base/util/size.h"
#include "tool/record/attach/held_thread.h"

#define START_UNDER_RECORD "Start it under record instead."
#define SPARE_ADDRESS_SPACE (128 * MEBIBYTE)

#define ADMITTED ((struct refusal){ 0 })

static struct refusal refuse(const char *cause, const char *cure)
{
	return (struct refusal){ xstrdup(cause), cure };
}

struct refusal refusal_for_own_failure(void)
{
	return refuse("record could not start its helper for it", "See the error above.");
}

void refusal_print(pid_t pid, struct refusal refusal)
{
	message_error("cannot record %s (pid %d): %s.\n%s", proc_status(pid, "Name:").text,
		      (int) pid, refusal.cause, refusal.cure);
}

static long status_number(pid_t pid, const char *name)
{
	return strtol(proc_status(pid, name).text, NULL, 10);
}

static struct refusal refuse_for_rights(pid_t pid)
{
	long scope = strtol(proc_line("/proc/sys/kernel/yama/ptrace_scope", "").text, NULL, 10);

	if (scope >= 3)
		return refuse(
			"kernel.yama.ptrace_scope is 3, which forbids ptrace until the next boot",
			START_UNDER_RECORD);
	if (!getuid())
		return refuse(
			"root may not use ptrace on it here",
			"In a container, add the capability: docker run --cap-add SYS_PTRACE");
	if (status_number(pid, "Uid:") != (long) getuid())
		return refuse("it belongs to another user", "Run this with sudo.");
	if (scope)
		return refuse(
			"kernel.yama.ptrace_scope allows ptrace only to a process's ancestors",
			"Run this with sudo, or allow it: sudo sysctl kernel.yama.ptrace_scope=0");
	return refuse("it has gained or changed rights, or has forbidden ptrace",
		      "Run this with sudo.");
}

static struct refusal check_rights(pid_t pid)
{
	char state = *proc_status(pid, "State:").text;
	bool has_memory;
	int memory;

	if (!CAN_HOLD_THREADS)
		return refuse("--pid works only on x86-64 and aarch64", START_UNDER_RECORD);
	/* In this order, since a process that ends loses its memory. */
	has_memory = *proc_status(pid, "VmSize:").text;
	if (proc_has_ended(pid))
		return refuse("it has ended", "Choose another process.");
	if (!has_memory)
		return refuse("it is a kernel thread", "Choose another process.");
	if (status_number(pid, "TracerPid:"))
		return refuse("a debugger or another tracer holds it", "Detach that first.");
	if (state == 'T')
		return refuse("it is stopped", "Resume it first, with kill -CONT.");
	/* The kernel asks the same rights for this as for ptrace. */
	memory = open(proc_path(pid, "mem").text, O_RDWR | O_CLOEXEC);
	if (memory < 0)
		return refuse_for_rights(pid);
	close(memory);
	return ADMITTED;
}

bool admission_require_rights(pid_t pid)
{
	struct refusal refusal;

	if (!*proc_status(pid, "State:").text || pid == getpid())
		return message_failure("there is no process %d. Find its pid with: pidof NAME",
				       (int) pid);
	if (status_number(pid, "Tgid:") != pid)
		return message_failure("%d is a thread. Give its process: --pid %ld", (int) pid,
				       status_number(pid, "Tgid:"));
	refusal = check_rights(pid);
	if (!refusal.cause)
		return true;
	refusal_print(pid, refusal);
	free(refusal.cause);
	return false;
}

static bool is_same_file(const char *first, const char *second)
{
	struct stat one, other;

	return !stat(first, &one) && !stat(second, &other) && one.st_dev == other.st_dev &&
	       one.st_ino == other.st_ino;
}

/* We cannot read a seccomp filter. But a container's filter that we share has let LTTng run. */
bool admission_fears_seccomp(pid_t pid)
{
	return status_number(pid, "Seccomp:") &&
	       (status_number(pid, "Seccomp:") != status_number(getpid(), "Seccomp:") ||
		status_number(pid, "Seccomp_filters:") !=
			status_number(getpid(), "Seccomp_filters:") ||
		!is_same_file(proc_path(pid, "ns/mnt").text, "/proc/self/ns/mnt"));
}

static bool is_for_32_bits(pid_t pid)
{
	char header[5] = "";
	int program = open(proc_path(pid, "exe").text, O_RDONLY | O_CLOEXEC);
	bool is = program >= 0 && read(program, header, sizeof(header)) == sizeof(header) &&
		  header[EI_CLASS] != ELFCLASS64;

	if (program >= 0)
		close(program);
	return is;
}

static struct refusal check_libc(const struct remote_symbols *symbols)
{
	if (is_for_32_bits(symbols->pid))
		return refuse("it is a 32-bit program, and cannot load our libraries",
			      "Build it for 64 bits.");
	if (!symbols->has_loader)
		return refuse("it is statically linked, and cannot load our libraries",
			      "Link it without -static.");
	if (!symbols->libc)
		return refuse("it does not use glibc, and cannot load our libraries",
			      "Build it against glibc.");
	if (!symbols->dlopen || !symbols->signal_return || !symbols->errno_offset ||
	    !symbols->pthread_create)
		return refuse(
			"its glibc is older than 2.34, or is a build that record cannot attach to",
			START_UNDER_RECORD);
	if (symbols->has_sanitizer)
		return refuse("it is built with a sanitizer, which must own the heap",
			      "Build it without -fsanitize=address, thread or leak.");
	if (symbols->has_own_malloc)
		return refuse(
			"it has its own built-in malloc, so we can neither see its heap nor tell when it is inside it",
			"Link the allocator as a shared library.");
	return ADMITTED;
}

static bool shares_path(pid_t pid, const char *path)
{
	char *theirs = xformat("%s%s", proc_path(pid, "root").text, path);
	bool is_shared = is_same_file(path, theirs);

	free(theirs);
	return is_shared;
}

static bool may_read(pid_t pid, const char *path)
{
	int group = setfsgid(status_number(pid, "Gid:")),
	    user = setfsuid(status_number(pid, "Uid:"));
	int file = open(path, O_RDONLY | O_CLOEXEC);

	setfsuid(user);
	setfsgid(group);
	if (file >= 0)
		close(file);
	return file >= 0;
}

static struct refusal check_library(pid_t pid, const char *name)
{
	char *path = installation_library(name);
	struct refusal refusal = ADMITTED;

	if (!path)
		refusal = (struct refusal){ xformat("cannot find %s", name),
					    installation_library_cure(name) };
	else if (!shares_path(pid, path))
		refusal = (struct refusal){
			xformat("it is in a container or a chroot that does not have our %s", path),
			"Install " TOOL_NAME " there, and run it inside."
		};
	else if (!may_read(pid, path))
		refusal = (struct refusal){ xformat("its user may not read %s", path),
					    "Install " TOOL_NAME " where every user can read it." };
	free(path);
	return refusal;
}

static struct refusal check_buffers(pid_t pid, uint64_t buffer_bytes)
{
	uint64_t limit = strtoull(
		proc_line(proc_path(pid, "limits").text, "Max address space").text, NULL, 10);

	if (!shares_path(pid, SHARED_MEMORY_DIRECTORY))
		return refuse(
			"it has a " SHARED_MEMORY_DIRECTORY
			" of its own, and cannot reach our buffers",
			"Run this inside its container, or with: nsenter --mount --target PID");
	if (limit &&
	    limit < status_number(pid, "VmSize:") * KIBIBYTE + buffer_bytes + SPARE_ADDRESS_SPACE)
		return refuse(
			"it is too near its limit on address space to map the buffers",
			"Raise it with prlimit --as, or record with a smaller --buffer-size.");
	return ADMITTED;
}

struct refusal admission_check(pid_t pid, const struct process_reader *reader, const char *library,
			       uint64_t buffer_bytes)
{
	struct refusal refusal = check_rights(pid);
	struct remote_symbols symbols;

	if (refusal.cause)
		return refusal;
	if (admission_fears_seccomp(pid))
		return refuse(
			"it is under a seccomp filter, which may kill it for the tracer's system calls",
			"Run this inside its container, turn the filter off (systemd's SystemCallFilter), or start it under record.");
	if (processor_has_shadow_stack(pid))
		return refuse("it has a shadow stack, which prevents record from calling into it",
			      START_UNDER_RECORD);
	refusal = remote_symbols_init(&symbols, pid, reader, library) ? check_libc(&symbols)
								      : refusal_for_own_failure();
	if (!refusal.cause && !symbols.ours)
		refusal = check_library(pid, library);
	if (!refusal.cause && !symbols.ours && !strcmp(library, PRELOAD_LIBRARY))
		refusal = check_library(pid, "liblttng-ust.so.1");
	remote_symbols_deinit(&symbols);
	return refusal.cause ? refusal : check_buffers(pid, buffer_bytes);
}
