#include "tool/symbol/file_finder.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "tool/model/moment.h"
#include "tool/symbol/elf_info.h"

#define DEBUG_ROOT "/usr/lib/debug"

void file_finder_init(struct file_finder *finder, const struct symbol_search *search)
{
	*finder = (struct file_finder){ .search = search };
	/* Beside the file, in .debug beside it, and in each of the folders that follow. */
	finder->debug_path = xformat(":.debug:%s" DEBUG_ROOT, search->sysroot ?: "");
	vector_for_each(folder, &search->folders) {
		char *longer = xformat("%s:%s", finder->debug_path, *folder);

		free(finder->debug_path);
		finder->debug_path = longer;
	}
	finder->callbacks = (Dwfl_Callbacks){ .find_elf = dwfl_build_id_find_elf,
					      .find_debuginfo = dwfl_standard_find_debuginfo,
					      .debuginfo_path = &finder->debug_path };
}

void file_finder_deinit(struct file_finder *finder)
{
	free(finder->debug_path);
}

static bool was_modified_since(int fd, int64_t time)
{
	struct stat status;

	return !fstat(fd, &status) &&
	       status.st_mtim.tv_sec * NANOSECONDS_PER_SECOND + status.st_mtim.tv_nsec > time;
}

/* Takes the candidate's path over. A copy that the user pointed to has a date of its own. */
static int try_file(struct module *module, char *candidate, bool is_copy, char **path)
{
	struct elf_info info;
	int fd = -1;

	if (elf_info_init(&info, candidate)) {
		if (module->build_id && strcmp(module->build_id, info.build_id) != 0)
			module->trouble = MODULE_OTHER_BUILD;
		else if (!is_copy && !(module->build_id && *module->build_id) &&
			 was_modified_since(info.fd, module->seen_at))
			module->trouble = MODULE_MODIFIED;
		else
			fd = fcntl(info.fd, F_DUPFD_CLOEXEC, 0);
		elf_info_deinit(&info);
	}
	if (fd < 0)
		free(candidate);
	else
		*path = candidate;
	return fd;
}

/* Looks in the .build-id folders and asks debuginfod: for the debug file, then for the file. */
static int try_build_id(struct file_finder *finder, struct module *module, char **path)
{
	size_t length = strlen(module->build_id) / 2;
	unsigned char *bytes = xcalloc(length, 1);
	Dwfl *dwfl = dwfl_begin(&finder->callbacks);
	Dwfl_Module *wanted = dwfl_report_module(dwfl, module->name, 0, 1);
	void *data = NULL;
	Elf *elf = NULL;
	int fd = -1;

	for (size_t i = 0; i < length; i++)
		bytes[i] =
			strtoul((char[]){ module->build_id[2 * i], module->build_id[2 * i + 1], 0 },
				NULL, 16);
	*path = NULL;
	if (wanted && !dwfl_module_report_build_id(wanted, bytes, length, 0)) {
		fd = dwfl_standard_find_debuginfo(wanted, &data, module->name, 0, NULL, NULL, 0,
						  path);
		if (fd < 0)
			fd = dwfl_build_id_find_elf(wanted, &data, module->name, 0, path, &elf);
	}
	elf_end(elf);
	dwfl_end(dwfl);
	free(bytes);
	if (fd < 0)
		free(*path);
	else if (!*path)
		*path = xstrdup(module->name);
	return fd;
}

int file_finder_open(struct file_finder *finder, struct module *module, char **path)
{
	const struct symbol_search *search = finder->search;
	int fd = -1;

	module->trouble = MODULE_MISSING;
	if (*module->path)
		fd = try_file(module, xformat("%s%s", search->sysroot ?: "", module->path),
			      search->sysroot, path);
	vector_for_each(folder, &search->folders) {
		if (fd < 0)
			fd = try_file(module, xformat("%s/%s", *folder, module->name), true, path);
	}
	if (fd < 0 && module->build_id && *module->build_id) {
		if (search->sysroot)
			fd = try_file(module, xstrdup(module->path), true, path);
		if (fd < 0)
			fd = try_build_id(finder, module, path);
	}
	if (fd >= 0)
		module->trouble = MODULE_FINE;
	return fd;
}
