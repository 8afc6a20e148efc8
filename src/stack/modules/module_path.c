/* SPDX-License-Identifier: MIT */
#include "stack/modules/module_path.h"

#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>

#include "common/base/string.h"
#include "common/format/encode.h"
#include "common/system/system.h"

#define DELETED_SUFFIX " (deleted)"

/* getauxval sets errno for an entry that is absent. */
static uintptr_t auxiliary_value(unsigned long type)
{
	int saved_errno = errno;
	uintptr_t value = getauxval(type);

	errno = saved_errno;
	return value;
}

bool module_is_vdso(const struct loaded_module *module)
{
	return module->start == auxiliary_value(AT_SYSINFO_EHDR);
}

static size_t read_link(const char *link, char *path)
{
	long length =
		system_call(SYS_readlinkat, (long) AT_FDCWD, link, path, (long) MODULE_PATH_SIZE);

	return length > 0 && length < MODULE_PATH_SIZE ? length : 0;
}

/*
 * Reads the path of the module's first mapping from /proc/self/map_files, and returns its length or
 * 0. Unlike the loader's relative path, this is still right after a chdir.
 */
static size_t ask_for_first_mapping(const struct loaded_module *module, char *path)
{
	uintptr_t page_size = auxiliary_value(AT_PAGESZ);
	char link[sizeof("/proc/self/map_files/-") + 2 * 16], *end;

	for (unsigned i = 0; i < module->header_count; i++) {
		const ElfW(Phdr) *header = &module->headers[i];
		uintptr_t start = module->bias + header->p_vaddr;

		if (header->p_type != PT_LOAD)
			continue;
		end = encode_hex_digits(string_append(link, "/proc/self/map_files/"),
					start & -page_size);
		*end++ = '-';
		*encode_hex_digits(end, (start + header->p_filesz + page_size - 1) & -page_size) =
			'\0';
		return read_link(link, path);
	}
	return 0;
}

static void make_absolute(const char *name, char *path)
{
	long size = name[0] == '/' ? 0 : system_call(SYS_getcwd, path, (long) MODULE_PATH_SIZE);
	char *end = path;

	if (size > 0 && path[0] == '/' && size + strlen(name) < MODULE_PATH_SIZE)
		end = string_append(path + size - 1, "/");
	if (strlen(name) < MODULE_PATH_SIZE)
		end = string_append(end, name);
	*end = '\0';
}

bool module_path(const struct loaded_module *module, char path[MODULE_PATH_SIZE])
{
	const char *name =
		module->path[0] ? module->path : (const char *) auxiliary_value(AT_EXECFN);
	size_t length, suffix = strlen(DELETED_SUFFIX);

	if (module_is_vdso(module)) {
		*string_append(path, VDSO_NAME) = '\0';
		return true;
	}
	length = ask_for_first_mapping(module, path);
	/*
	 * /proc/self/exe stops working when the main thread exits. /proc/thread-self/exe is only
	 * the second choice, because under qemu-user it points to qemu.
	 */
	if (!length && !module->path[0] && !(length = read_link("/proc/self/exe", path)))
		length = read_link("/proc/thread-self/exe", path);
	if (!length) {
		make_absolute(name ? name : "", path);
		return true;
	}
	path[length] = '\0';
	if (length <= suffix || !string_after(path + length - suffix, DELETED_SUFFIX))
		return true;
	path[length - suffix] = '\0';
	return false;
}
