/* SPDX-License-Identifier: MIT */
#include "tool/symbol/file_finder.h"

#include <dirent.h>
#include <elfutils/libdwelf.h>
#include <libdeflate.h>
#include <string.h>

#include "common/base/string.h"
#include "tool/base/system/path.h"
#include "tool/model/moment.h"
#include "tool/symbol/module_cache.h"

#define DEBUG_ROOT "/usr/lib/debug"

enum {
	MAX_COPY_DEPTH = 3 /* so that a home directory is not read to its end */
};

void file_finder_init(struct file_finder *finder, const struct symbol_search *search)
{
	*finder = (struct file_finder){ .search = search, .server.note_wait = search->note_wait };
	if (search->sysroot)
		vector_push(&finder->debug_directories, xformat("%s" DEBUG_ROOT, search->sysroot));
	vector_push(&finder->debug_directories, xstrdup(DEBUG_ROOT));
	vector_for_each(directory, &search->directories)
		vector_push(&finder->debug_directories, xstrdup(*directory));
}

void file_finder_deinit(struct file_finder *finder)
{
	vector_for_each(directory, &finder->debug_directories)
		free(*directory);
	vector_for_each(copy, &finder->copies) {
		free(copy->path);
		free(copy->build_id);
	}
	vector_deinit(&finder->debug_directories);
	vector_deinit(&finder->copies);
	symbol_server_deinit(&finder->server);
}

/* Frees the path, which may be NULL. */
static void try_path(struct file_query *query, char *path)
{
	struct elf_info *file = query->found || !path ? NULL : elf_info_create(path);

	if (file && query->fits(file, query->data))
		query->found = file;
	else
		elf_info_destroy(file);
	free(path);
}

static void try_given_files(const struct file_finder *finder, struct file_query *query)
{
	vector_for_each(path, &finder->search->files)
		try_path(query, xstrdup(*path));
}

static void list_copies(struct file_finder *finder, const char *directory, int depth)
{
	DIR *entries = depth <= MAX_COPY_DEPTH ? opendir(directory) : NULL;

	for (const struct dirent *entry; entries && (entry = readdir(entries));) {
		char *path;
		struct elf_info *file;

		if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, ".."))
			continue;
		path = xformat("%s/%s", directory, entry->d_name);
		file = elf_info_create(path);
		if (file && *elf_info_identity(file))
			vector_push(&finder->copies,
				    (struct file_copy){ xstrdup(path),
							xstrdup(elf_info_identity(file)) });
		else if (entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN)
			list_copies(finder, path, depth + 1);
		elf_info_destroy(file);
		free(path);
	}
	if (entries)
		closedir(entries);
}

static void try_build_id_directories(const struct file_finder *finder, struct file_query *query,
				     const char *id, const char *suffix)
{
	vector_for_each(directory, &finder->debug_directories) {
		if (strlen(id) > 2)
			try_path(query,
				 xformat("%s/.build-id/%.2s/%s%s", *directory, id, id + 2, suffix));
	}
}

static void try_renamed_copies(struct file_finder *finder, struct file_query *query, const char *id)
{
	if (query->found || !*id)
		return;
	if (!finder->has_listed_copies) {
		finder->has_listed_copies = true;
		vector_for_each(directory, &finder->search->directories)
			list_copies(finder, *directory, 0);
	}
	vector_for_each(copy, &finder->copies) {
		if (!strcmp(copy->build_id, id))
			try_path(query, xstrdup(copy->path));
	}
}

static void try_server(struct module_files *files, struct file_query *query, const char *id,
		       bool wants_debug_file)
{
	if (!query->found && *id)
		try_path(query, symbol_server_fetch(&files->finder->server, files->module, id,
						    wants_debug_file));
}

static bool is_recorded_build(const struct elf_info *file, void *data)
{
	struct module *module = data;
	const char *id = module->build_id;

	if (!id || !strcmp(id, file->build_id) || (!*id && !file->has_loaded_build_id))
		return true;
	module->trouble = MODULE_OTHER_BUILD;
	return false;
}

/* With no build ID, a file at its recorded path is rejected if it was modified since. */
static bool is_recorded_file(const struct elf_info *file, void *data)
{
	struct module *module = data;
	struct stat status;

	if (!is_recorded_build(file, module))
		return false;
	if ((module->build_id && *module->build_id) || stat(file->path, &status) ||
	    status.st_mtim.tv_sec * NANOSECONDS_PER_SECOND + status.st_mtim.tv_nsec <=
		    module->seen_at)
		return true;
	module->trouble = MODULE_MODIFIED;
	return false;
}

static bool has_identity(const struct elf_info *file, void *id)
{
	return !strcmp(elf_info_identity(file), id);
}

static struct elf_info *find_by_name(const struct symbol_search *search, struct module *module)
{
	struct file_query query = { .fits = search->sysroot ? is_recorded_build : is_recorded_file,
				    .data = module };

	if (*module->path)
		try_path(&query, xformat("%s%s", search->sysroot ?: "", module->path));
	query.fits = is_recorded_build;
	vector_for_each(path, &search->files) {
		if (!strcmp(path_base_name(*path), module->name))
			try_path(&query, xstrdup(*path));
	}
	vector_for_each(directory, &search->directories)
		try_path(&query, xformat("%s/%s", *directory, module->name));
	return query.found;
}

void module_files_init(struct module_files *files, struct file_finder *finder,
		       struct module *module)
{
	const char *id = module->build_id ?: "";
	struct file_query query = { .fits = has_identity, .data = (void *) id };

	*files = (struct module_files){ .finder = finder, .module = module };
	module->trouble = MODULE_MISSING;
	query.found = find_by_name(finder->search, module);
	if (*id) {
		if (finder->search->sysroot)
			try_path(&query, xstrdup(module->path));
		try_given_files(finder, &query);
		try_path(&query, module_cache_path(id, ""));
		try_build_id_directories(finder, &query, id, ".debug");
		try_build_id_directories(finder, &query, id, "");
		try_renamed_copies(finder, &query, id);
		try_server(files, &query, id, true);
		try_server(files, &query, id, false);
	}
	files->main = query.found;
	if (files->main)
		module->trouble = MODULE_FINE;
}

void module_files_deinit(struct module_files *files)
{
	if (files->debug != files->main)
		elf_info_destroy(files->debug);
	elf_info_destroy(files->main);
	free(files->flaw);
}

void module_files_note_flaw(struct module_files *files, const char *format, ...)
{
	va_list arguments;

	if (files->flaw)
		return;
	va_start(arguments, format);
	files->module->debug_flaw = files->flaw = xvformat(format, arguments);
	va_end(arguments);
}

struct debug_search {
	const struct elf_info *main;
	const char *link; /* or NULL */
	GElf_Word checksum;
	char *symbols_only; /* the path of a file that would fit if it had DWARF */
	bool has_seen_other_build;
};

static bool is_debug_file(const struct elf_info *file, void *data)
{
	struct debug_search *search = data;
	size_t size = 0;
	const char *bytes = elf_rawfile(file->elf, &size);

	if (!file->has_debug_info && !file->has_symtab)
		return false;
	if (*search->main->build_id
		    ? strcmp(search->main->build_id, file->build_id) != 0
		    : !search->link || libdeflate_crc32(0, bytes, size) != search->checksum) {
		search->has_seen_other_build |=
			search->link && !strcmp(path_base_name(file->path), search->link);
		return false;
	}
	if (!file->has_debug_info && !search->symbols_only)
		search->symbols_only = xstrdup(file->path);
	return file->has_debug_info;
}

/* For /usr/bin/ls: tries /usr/bin, /usr/bin/.debug, and usr/bin, bin and . in each debug root. */
static void try_debug_link(const struct file_finder *finder, struct file_query *query,
			   const char *path, const char *link)
{
	char *directory = path_parent(path);

	try_path(query, xformat("%s/%s", directory, link));
	try_path(query, xformat("%s/.debug/%s", directory, link));
	vector_for_each(root, &finder->debug_directories) {
		for (const char *tail = directory; tail && *tail; tail = strchr(tail + 1, '/'))
			try_path(query, xformat("%s/%s/%s", *root, tail, link));
		try_path(query, xformat("%s/%s", *root, link));
	}
	free(directory);
}

static struct elf_info *find_debug_file(struct module_files *files, struct debug_search *search)
{
	struct file_query query = { .fits = is_debug_file, .data = search };
	const char *id = files->main->build_id;
	char *link =
		search->link ? xstrdup(search->link) : xformat("%s.debug", files->module->name);
	char *real = realpath(files->main->path, NULL);
	const char *paths[] = { files->main->path, real ?: "", files->module->path };

	try_given_files(files->finder, &query);
	try_build_id_directories(files->finder, &query, id, ".debug");
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		if (*paths[i] && (i == 0 || strcmp(paths[i], paths[0]) != 0))
			try_debug_link(files->finder, &query, paths[i], link);
	}
	vector_for_each(directory, &files->finder->search->directories)
		try_path(&query, xformat("%s/%s", *directory, files->module->name));
	try_path(&query, module_cache_path(id, ".debug"));
	try_path(&query, module_cache_path(id, ""));
	try_renamed_copies(files->finder, &query, id);
	try_server(files, &query, id, true);
	free(link);
	free(real);
	return query.found ?: search->symbols_only ? elf_info_create(search->symbols_only) : NULL;
}

struct elf_info *module_files_find_debug(struct module_files *files)
{
	struct debug_search search = { .main = files->main };

	if (files->has_sought_debug)
		return files->debug;
	files->has_sought_debug = true;
	if (files->main->has_debug_info)
		return files->debug = files->main;
	search.link = dwelf_elf_gnu_debuglink(files->main->elf, &search.checksum);
	files->debug = find_debug_file(files, &search);
	free(search.symbols_only);
	/* A distribution's stripped files all name a debug file, which few people install. */
	if (!files->debug && search.link &&
	    (search.has_seen_other_build ||
	     (files->main->has_symtab && files->module->role == MODULE_OF_PROGRAM)))
		module_files_note_flaw(
			files,
			"its debug file %s is %s. Point --symbols at a copy of that build's file",
			search.link, search.has_seen_other_build ? "of another build" : "missing");
	return files->debug;
}

void module_files_find_part(struct module_files *files, struct file_query *query,
			    const char *directory, const char *name)
{
	const struct symbol_search *search = files->finder->search;
	char *path = *name == '/' || !directory ? xstrdup(name) : xformat("%s/%s", directory, name);
	/* A link in .build-id leads to the place from which a relative name counts. */
	char *real = realpath(files->debug->path, NULL);
	char *near[] = { path_parent(real ?: files->debug->path), path_parent(files->debug->path),
			 path_parent(files->main->path) };

	if (*path == '/') {
		if (search->sysroot)
			try_path(query, xformat("%s%s", search->sysroot, path));
		try_path(query, xstrdup(path));
	}
	for (size_t i = 0; i < ARRAY_SIZE(near); i++) {
		try_path(query, xformat("%s/%s", near[i], *path == '/' ? name : path));
		try_path(query, xformat("%s/%s", near[i], path_base_name(name)));
		free(near[i]);
	}
	vector_for_each(root, &files->finder->debug_directories) {
		const char *below_root = string_after(name, DEBUG_ROOT "/");

		try_path(query, xformat("%s/%s", *root, below_root ?: name));
		try_path(query, xformat("%s/%s", *root, path_base_name(name)));
	}
	try_given_files(files->finder, query);
	free(real);
	free(path);
}

struct elf_info *module_files_find_supplement(struct module_files *files)
{
	const char *name = files->debug->supplement_name, *id = files->debug->supplement_id;
	struct file_query query = { .fits = has_identity, .data = (void *) id };

	if (!name)
		return NULL;
	module_files_find_part(files, &query, NULL, name);
	try_build_id_directories(files->finder, &query, id, ".debug");
	try_renamed_copies(files->finder, &query, id);
	try_server(files, &query, id, true);
	if (!query.found)
		module_files_note_flaw(
			files,
			"%s, which holds part of its debug information, is missing or of another build. Point --symbols at a copy of that build's file",
			name);
	return query.found;
}
