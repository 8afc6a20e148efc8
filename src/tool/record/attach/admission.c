#include "tool/record/attach/admission.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/format/tracer_library.h"
#include "tool/record/attach/held_thread.h"
#include "tool/record/attach/proc_files.h"
#include "tool/system/installation.h"
#include "tool/util/message.h"
#include "tool/util/size.h"

#define START_UNDER_RECORD "Start it under record instead."
#define SPARE_ADDRESS_SPACE (128 * MEBIBYTE)

static _Noreturn void refuse(pid_t pid, const char *cause, const char *cure)
{
	message_fatal("cannot record %s (pid %d): %s.\n%s", proc_status(pid, "Name:").text,
		      (int) pid, cause, cure);
}

static long status_number(pid_t pid, const char *name)
{
	return strtol(proc_status(pid, name).text, NULL, 10);
}

static _Noreturn void refuse_for_rights(pid_t pid)
{
	long scope = strtol(proc_line("/proc/sys/kernel/yama/ptrace_scope", "").text, NULL, 10);

	if (scope >= 3)
		refuse(pid,
		       "kernel.yama.ptrace_scope is 3, which forbids ptrace until the next boot",
		       START_UNDER_RECORD);
	if (!getuid())
		refuse(pid, "root may not use ptrace on it here",
		       "In a container, add the capability: docker run --cap-add SYS_PTRACE");
	if (status_number(pid, "Uid:") != (long) getuid())
		refuse(pid, "it belongs to another user", "Run this with sudo.");
	if (scope)
		refuse(pid, "kernel.yama.ptrace_scope allows ptrace only to a process's ancestors",
		       "Run this with sudo, or allow it: sudo sysctl kernel.yama.ptrace_scope=0");
	refuse(pid, "it has gained or changed rights, or has forbidden ptrace",
	       "Run this with sudo.");
}

void admission_check_rights(pid_t pid)
{
	char state = *proc_status(pid, "State:").text;
	int memory;

	if (!state || pid == getpid())
		message_fatal("there is no process %d. Find its pid with: pidof NAME", (int) pid);
	if (status_number(pid, "Tgid:") != pid)
		message_fatal("%d is a thread. Give its process: --pid %ld", (int) pid,
			      status_number(pid, "Tgid:"));
	if (!CAN_HOLD_THREADS)
		refuse(pid, "--pid works only on x86-64", START_UNDER_RECORD);
	if (state == 'Z')
		refuse(pid, "it has ended, or its main thread has", START_UNDER_RECORD);
	if (!*proc_status(pid, "VmSize:").text)
		refuse(pid, "it is a thread of the kernel's", "Choose another process.");
	if (status_number(pid, "TracerPid:"))
		refuse(pid, "a debugger or another tracer holds it", "Detach that first.");
	if (state == 'T')
		refuse(pid, "it is stopped", "Let it go on first, with kill -CONT.");
	/* The kernel asks the same rights for this as for ptrace. */
	memory = open(proc_path(pid, "mem").text, O_RDWR | O_CLOEXEC);
	if (memory < 0)
		refuse_for_rights(pid);
	close(memory);
}

static bool is_same_file(const char *first, const char *second)
{
	struct stat one, other;

	return !stat(first, &one) && !stat(second, &other) && one.st_dev == other.st_dev &&
	       one.st_ino == other.st_ino;
}

/* We cannot read a filter. But one that all of a container is under has let LTTng run here. */
bool admission_fears_seccomp(pid_t pid)
{
	return status_number(pid, "Seccomp:") &&
	       (status_number(pid, "Seccomp:") != status_number(getpid(), "Seccomp:") ||
		status_number(pid, "Seccomp_filters:") !=
			status_number(getpid(), "Seccomp_filters:") ||
		!is_same_file(proc_path(pid, "ns/mnt").text, "/proc/self/ns/mnt"));
}

static void check_libc(const struct landmarks *landmarks)
{
	pid_t pid = landmarks->pid;
	char header[5] = "";
	int program = open(proc_path(pid, "exe").text, O_RDONLY | O_CLOEXEC);

	if (program >= 0 && read(program, header, sizeof(header)) == sizeof(header) &&
	    header[EI_CLASS] != ELFCLASS64)
		refuse(pid, "it is a 32-bit program, and cannot load our libraries",
		       "Build it for 64 bits.");
	if (program >= 0)
		close(program);
	if (!landmarks->has_loader)
		refuse(pid, "it is statically linked, and cannot load our libraries",
		       "Link it without -static.");
	if (!landmarks->libc)
		refuse(pid, "it does not use glibc, and cannot load our libraries",
		       "Build it against glibc.");
	if (!landmarks->dlopen || !landmarks->signal_return || !landmarks->errno_offset)
		refuse(pid, "its glibc is older than 2.34, or not one that we know how to enter",
		       START_UNDER_RECORD);
	if (landmarks->has_sanitizer)
		refuse(pid, "it is built with a sanitizer, which must own the heap",
		       "Build it without -fsanitize=address, thread or leak.");
	if (landmarks->has_own_malloc)
		refuse(pid,
		       "it has its own built-in malloc, so we can neither see its heap nor tell when it is inside it",
		       "Link the allocator as a shared library.");
	if (landmarks->preload && !landmarks->attach_function)
		refuse(pid, "it has loaded an older " PRELOAD_LIBRARY, "Restart it.");
}

static bool shares_path(pid_t pid, const char *path)
{
	char *theirs = xformat("/proc/%d/root%s", (int) pid, path);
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

static void check_library(pid_t pid, const char *name)
{
	char *path = installation_require_library(name);

	if (!shares_path(pid, path))
		refuse(pid,
		       xformat("it is in a container or a root that does not have our %s", path),
		       "Install " TOOL_NAME " there, and run it inside.");
	if (!may_read(pid, path))
		refuse(pid, xformat("its user may not read %s", path),
		       "Install " TOOL_NAME " where every user can read it.");
	free(path);
}

static void check_address_space(pid_t pid, uint64_t buffer_bytes)
{
	uint64_t limit = strtoull(
		proc_line(proc_path(pid, "limits").text, "Max address space").text, NULL, 10);

	if (limit &&
	    limit < status_number(pid, "VmSize:") * KIBIBYTE + buffer_bytes + SPARE_ADDRESS_SPACE)
		refuse(pid, "it is too near its limit on address space to map the buffers",
		       "Raise it with prlimit --as, or record with a smaller --buffer-size.");
}

void admission_check(pid_t pid, const struct process_reader *reader, uint64_t buffer_bytes)
{
	struct landmarks landmarks;

	if (admission_fears_seccomp(pid))
		refuse(pid,
		       "it is under a seccomp filter, which may kill it for the tracer's system calls",
		       "Run this inside its container, turn the filter off (systemd's SystemCallFilter), or start it under record.");
	if (strstr(proc_status(pid, "x86_Thread_features:").text, "shstk"))
		refuse(pid, "it has a shadow stack, which forbids the way in", START_UNDER_RECORD);
	landmarks_init(&landmarks, pid, reader);
	check_libc(&landmarks);
	if (!landmarks.preload) {
		check_library(pid, PRELOAD_LIBRARY);
		check_library(pid, "liblttng-ust.so.1");
	}
	landmarks_deinit(&landmarks);
	if (!shares_path(pid, SHARED_MEMORY_FOLDER))
		refuse(pid,
		       "it has a " SHARED_MEMORY_FOLDER " of its own, and cannot reach our buffers",
		       "Run this inside its container, or with: nsenter --mount --target PID");
	check_address_space(pid, buffer_bytes);
}
