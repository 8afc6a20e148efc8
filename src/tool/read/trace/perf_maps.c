/* SPDX-License-Identifier: MIT */
#include "tool/read/trace/perf_maps.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "tool/read/files/directories.h"
#include "tool/read/files/pack_file.h"

enum {
	LONGEST_NAME = 1024,
	/* Bounds a lookup in a map whose lines all overlap. */
	MOST_CANDIDATES = 4096,
};

static void add_maps_in(struct perf_maps *maps, const char *directory)
{
	DIR *listing = opendir(directory);

	for (struct dirent *entry; listing && (entry = readdir(listing));) {
		if (fnmatch(".perf-+([0-9]).map", entry->d_name, FNM_EXTMATCH))
			continue;
		vector_push(&maps->list, (struct perf_map){ .path = xformat("%s/%s", directory,
									    entry->d_name) });
		*hash_map_slot(&maps->by_pid, strtoull(strchr(entry->d_name, '-') + 1, NULL, 10)) =
			maps->list.count;
	}
	if (listing)
		closedir(listing);
}

void perf_maps_add(struct perf_maps *maps, const char *trace)
{
	char *error;
	const char *given = pack_file_directory(trace, &error);
	char *directory = given ? realpath(given, NULL) : NULL;
	char *top = directory ? trace_top_above(directory) : NULL;

	if (directory)
		add_maps_in(maps, top ?: directory);
	free(top);
	free(directory);
	free(error);
}

void perf_maps_deinit(struct perf_maps *maps)
{
	vector_for_each(map, &maps->list) {
		free(map->path);
		free(map->text);
		vector_deinit(&map->functions);
	}
	vector_deinit(&maps->list);
	hash_map_deinit(&maps->by_pid);
}

static char *read_text(const char *path)
{
	struct stat status;
	FILE *in = !stat(path, &status) && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
	size_t size = in ? MIN(status.st_size, LARGEST_PERF_MAP) : 0;
	char *text = xcalloc(size + 1, 1);

	if (in) {
		text[fread(text, 1, size, in)] = '\0';
		fclose(in);
	}
	return text;
}

/* "START SIZE NAME", with numbers in hexadecimal. Any other line is passed over. */
static void add_line(struct perf_map *map, char *line)
{
	char *after_start, *name;
	uint64_t start = strtoull(line, &after_start, 16);
	uint64_t end = start + strtoull(after_start, &name, 16);

	if (*after_start != ' ' || *name != ' ' || !*++name || end <= start)
		return;
	name[strnlen(name, LONGEST_NAME)] = '\0';
	vector_push(&map->functions, (struct generated_function){ start, end, 0, name });
}

static int compare_starts(const void *left, const void *right)
{
	const struct generated_function *a = left, *b = right;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return (a->name > b->name) - (a->name < b->name);
}

static void load(struct perf_map *map)
{
	char *rest = map->text = read_text(map->path);
	uint64_t reach = 0;

	/* A last line with no end was still being written. */
	for (char *line = strsep(&rest, "\n"); rest; line = strsep(&rest, "\n"))
		add_line(map, line);
	if (map->functions.count)
		qsort(map->functions.items, map->functions.count, sizeof(*map->functions.items),
		      compare_starts);
	vector_for_each(function, &map->functions)
		function->reach = reach = MAX(reach, function->end);
}

const char *perf_map_name(struct perf_map *map, uint64_t address)
{
	const char *name = NULL;
	size_t low = 0, high;

	if (!map->text)
		load(map);
	for (high = map->functions.count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (map->functions.items[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	while (low-- && high - low <= MOST_CANDIDATES &&
	       map->functions.items[low].reach > address) {
		const struct generated_function *function = &map->functions.items[low];

		if (function->end > address && (!name || function->name > name))
			name = function->name;
	}
	return name;
}
