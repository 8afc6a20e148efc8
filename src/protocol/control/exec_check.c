/* SPDX-License-Identifier: MIT */
#include "protocol/control/exec_check.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/base/string.h"

enum {
	MAX_SCRIPT_DEPTH = 5,
	/* The memory that our libraries and LTTng's map, doubled so that the program can start. */
	LIBRARY_BYTES = 64 << 20,
};

extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden")));

static bool read_at(int file, void *buffer, size_t size, off_t offset)
{
	return lseek(file, offset, SEEK_SET) == offset &&
	       syscall(SYS_read, file, buffer, size) == (long) size;
}

static bool gains_rights(int file, const struct stat *status)
{
	bool is_setgid = (status->st_mode & S_ISGID) && (status->st_mode & S_IXGRP);

	if (getuid() != geteuid() || getgid() != getegid())
		return true;
	return ((status->st_mode & S_ISUID) && status->st_uid != getuid()) ||
	       (is_setgid && status->st_gid != getgid()) ||
	       (getuid() && syscall(SYS_fgetxattr, file, "security.capability", NULL, 0) > 0);
}

static bool is_loader_name(const char *path)
{
	const char *name = string_base_name(path);

	return string_after(name, "ld-linux") || string_after(name, "ld.so") ||
	       string_after(name, "ld64.so") || string_after(name, "ld-2.");
}

static void check_elf(struct exec_check *check, int file, const ElfW(Ehdr) * header,
		      const char *path)
{
	if (header->e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS] ||
	    header->e_machine != __ehdr_start.e_machine) {
		check->obstacle = OBSTACLE_FOREIGN;
		check->is_loader = is_loader_name(path);
		return;
	}
	for (unsigned i = 0; i < header->e_phnum; i++) {
		char loader[256] = "";
		ElfW(Phdr) segment;

		if (!read_at(file, &segment, sizeof(segment),
			     header->e_phoff + i * sizeof(segment)))
			return;
		if (segment.p_type != PT_INTERP)
			continue;
		if (segment.p_filesz < sizeof(loader) &&
		    read_at(file, loader, segment.p_filesz, segment.p_offset) &&
		    (strstr(loader, "ld-musl") || strstr(loader, "ld-uClibc")))
			check->obstacle = OBSTACLE_OTHER_LIBC;
		return;
	}
	check->is_loader = is_loader_name(path);
	if (!check->is_loader)
		check->obstacle = OBSTACLE_STATIC;
}

/* Returns true if the file is a script. The caller then checks its interpreter. */
static bool check_contents(struct exec_check *check, int file, const char *path)
{
	union {
		ElfW(Ehdr) elf;
		char line[sizeof(check->interpreter)];
	} start = { .line = "" };
	const char *name;
	size_t length;

	if (syscall(SYS_read, file, start.line, sizeof(start.line) - 1) < 0)
		return false;
	if (!memcmp(start.elf.e_ident, ELFMAG, SELFMAG))
		check_elf(check, file, &start.elf, path);
	if (!(name = string_after(start.line, "#!")))
		return false;
	name += strspn(name, " \t");
	length = strcspn(name, " \t\n");
	*(char *) mempcpy(check->interpreter, name, length) = '\0';
	return length;
}

const char *descriptor_path(char buffer[DESCRIPTOR_PATH_SIZE], int descriptor)
{
	*string_append_decimal(string_append(buffer, "/proc/thread-self/fd/"), descriptor) = '\0';
	return buffer;
}

void exec_check_file(struct exec_check *check, int directory, const char *path)
{
	char buffer[DESCRIPTOR_PATH_SIZE];
	bool is_script = true;

	*check = (struct exec_check){ 0 };
	/* Reopen a descriptor through /proc, because reading from it would move its file offset. */
	if (!*path && directory >= 0)
		path = descriptor_path(buffer, directory);
	for (int depth = 0; is_script && depth < MAX_SCRIPT_DEPTH; depth++) {
		struct stat status;
		int file;

		check->is_runnable = !fstatat(directory, path, &status, 0) &&
				     S_ISREG(status.st_mode) && (status.st_mode & 0111);
		if (!check->is_runnable)
			return;
		file = syscall(SYS_openat, directory, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
		is_script = file >= 0 && check_contents(check, file, path);
		if (!is_script && !check->obstacle && gains_rights(file, &status))
			check->obstacle = OBSTACLE_PRIVILEGED;
		if (file >= 0)
			syscall(SYS_close, file);
		directory = AT_FDCWD;
		path = check->interpreter;
	}
}

void exec_check_command(struct exec_check *check, const char *name)
{
	const char *directories = getenv("PATH") ?: "/bin:/usr/bin";
	size_t name_size = strlen(name) + 1;

	if (strchr(name, '/')) {
		exec_check_file(check, AT_FDCWD, name);
		return;
	}
	*check = (struct exec_check){ 0 };
	do {
		size_t length = strcspn(directories, ":");
		char path[1024];

		if (length + 1 + name_size <= sizeof(path)) {
			char *end = mempcpy(path, directories, length);

			if (length)
				*end++ = '/';
			memcpy(end, name, name_size);
			exec_check_file(check, AT_FDCWD, path);
		}
		directories += length;
	} while (!check->is_runnable && *directories++);
}

bool exec_has_address_space(uint64_t buffer_bytes)
{
	struct rlimit all = { .rlim_cur = RLIM_INFINITY }, data = all;

	getrlimit(RLIMIT_AS, &all);
	getrlimit(RLIMIT_DATA, &data);
	return all.rlim_cur / 2 > buffer_bytes + LIBRARY_BYTES && data.rlim_cur > LIBRARY_BYTES;
}
