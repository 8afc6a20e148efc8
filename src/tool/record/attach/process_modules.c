/* SPDX-License-Identifier: MIT */
#include "tool/record/attach/process_modules.h"

#include <elf.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tool/base/system/identity.h"
#include "tool/base/util/size.h"

#define LARGEST_IMAGE (1024 * MEBIBYTE)

/* The process may have put another file at the path, which we then do not open. */
static int open_if_mapped(const char *path, const struct proc_mapping *mapping)
{
	struct stat status;

	return !stat(path, &status) && status.st_ino == mapping->inode
		       ? identity_open_file(identity_own(), path, 0)
		       : -1;
}

/* Only root may open map_files. */
static int open_file(pid_t pid, const char *directory, const struct proc_mapping *mapping)
{
	char *by_range = xformat("%smap_files/%" PRIxPTR "-%" PRIxPTR, directory, mapping->start,
				 mapping->end);
	char *by_name = xformat("%sroot%s", directory, mapping->name);
	int file = identity_open_file(identity_own(), by_range, 0);

	if (file < 0)
		file = open_if_mapped(by_name, mapping);
	if (file < 0)
		file = open_if_mapped(proc_path(pid, "exe").text, mapping);
	free(by_name);
	free(by_range);
	return file;
}

/* The sections' headers were never mapped, so the image says that it has none. */
static int copy_image(pid_t pid, const struct proc_mapping *first, const struct proc_mapping *end)
{
	const int image = memfd_create("module", MFD_CLOEXEC);
	const Elf64_Ehdr blank = { 0 };
	bool is_whole = image >= 0;

	for (const struct proc_mapping *each = first; is_whole && each < end; each++) {
		const size_t size = each->end - each->start;
		char *bytes = each->inode == first->inode && each->offset + size <= LARGEST_IMAGE
				      ? xcalloc(size, 1)
				      : NULL;

		if (bytes && each->is_readable && proc_read_memory(pid, each->start, bytes, size))
			is_whole =
				pwrite(image, bytes, size, (off_t) each->offset) == (ssize_t) size;
		free(bytes);
	}
	if (is_whole &&
	    pwrite(image, &blank, sizeof(blank.e_shoff), offsetof(Elf64_Ehdr, e_shoff)) > 0 &&
	    pwrite(image, &blank, 2 * sizeof(blank.e_shnum), offsetof(Elf64_Ehdr, e_shnum)) > 0)
		return image;
	close(image);
	return -1;
}

/* A module's mappings follow each other, with at most anonymous ones between. */
static const struct proc_mapping *end_of_module(const struct proc_mapping *first,
						const mapping_list *all)
{
	const struct proc_mapping *end = first + 1;

	for (const struct proc_mapping *next = end; first->inode && next < all->items + all->count;
	     next++) {
		if (next->inode == first->inode && next->device == first->device)
			end = next + 1;
		else if (*next->name)
			break;
	}
	return end;
}

process_module_list process_modules_open(pid_t pid, const mapping_list *mappings,
					 bool copies_memory)
{
	const struct proc_text directory = proc_path(pid, "");
	process_module_list modules = { 0 };

	for (const struct proc_mapping *first = mappings->items, *end;
	     first && first < mappings->items + mappings->count; first = end) {
		struct process_module module = { .start = first->start };
		bool has_code = false;

		end = end_of_module(first, mappings);
		for (const struct proc_mapping *each = first; each < end; each++)
			has_code |= each->is_executable && each->inode == first->inode;
		if (!has_code || (*first->name != '/' && strcmp(first->name, "[vdso]") != 0))
			continue;
		module.path = xstrdup(first->name);
		module.end = end[-1].end;
		module.file = first->inode ? open_file(pid, directory.text, first) : -1;
		module.is_image = module.file < 0 && copies_memory;
		if (module.is_image)
			module.file = copy_image(pid, first, end);
		vector_push(&modules, module);
	}
	return modules;
}

void process_modules_close(process_module_list *modules)
{
	vector_for_each(module, modules) {
		if (module->file >= 0)
			close(module->file);
		free(module->path);
	}
	vector_deinit(modules);
}
