/* SPDX-License-Identifier: MIT */
#include "tool/model/module_map.h"

#include <fnmatch.h>
#include <string.h>

#include "tool/base/util/hash_map.h"

void module_map_deinit(struct module_map *map)
{
	vector_deinit(&map->mappings);
}

static uint64_t hash_mapping(const struct mapping *mapping)
{
	uint64_t parts[] = { mapping->start, mapping->end, mapping->bias, mapping->module->number };

	return hash_buffer(parts, sizeof(parts), 0);
}

static size_t first_ending_after(const struct module_map *map, uint64_t address)
{
	size_t low = 0, high = map->mappings.count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (map->mappings.items[middle].end <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void replace_overlapping(struct module_map *map, const struct mapping *mapping)
{
	size_t first = first_ending_after(map, mapping->start), last = first;
	size_t count = map->mappings.count;
	size_t added = mapping->module != NULL;

	if (mapping->end <= mapping->start)
		return;
	for (; last < count && map->mappings.items[last].start < mapping->end; last++)
		map->hash ^= hash_mapping(&map->mappings.items[last]);
	vector_push(&map->mappings, *mapping);
	memmove(map->mappings.items + first + added, map->mappings.items + last,
		(count - last) * sizeof(*mapping));
	map->mappings.count = count - (last - first) + added;
	if (added) {
		map->mappings.items[first] = *mapping;
		map->hash ^= hash_mapping(mapping);
	}
}

static bool lies_within_loader(const struct mapping *inner, const struct mapping *outer)
{
	return inner->module && outer->module && outer->module->role == MODULE_OF_LOADER &&
	       inner->start > outer->start && inner->end < outer->end;
}

void module_map_set(struct module_map *map, const struct mapping *mapping)
{
	struct mapping added = *mapping;

	for (size_t i = first_ending_after(map, added.start);
	     i < map->mappings.count && map->mappings.items[i].start < added.end; i++) {
		struct mapping *old = &map->mappings.items[i];

		if (lies_within_loader(old, &added)) {
			added.end = old->start;
		} else if (lies_within_loader(&added, old)) {
			map->hash ^= hash_mapping(old);
			old->end = added.start;
			map->hash ^= hash_mapping(old);
		}
	}
	replace_overlapping(map, &added);
}

const struct mapping *module_map_find(const struct module_map *map, uint64_t start, uint64_t end)
{
	size_t index = first_ending_after(map, start);

	if (index == map->mappings.count || map->mappings.items[index].start >= end)
		return NULL;
	return &map->mappings.items[index];
}

/* Before version 2.34, glibc's libc.so.6 is libc-2.31.so, and ld-linux-x86-64.so.2 is ld-2.31.so.
 */
static bool is_old_glibcs_file(const char *file, const char *name)
{
	const size_t stem = strcspn(file, "-");

	return !fnmatch("-2.[0-9]*.so", file + stem, 0) && !strncmp(file, name, stem) &&
	       !fnmatch("@(.so.|-linux*.so.)[0-9]*", name + stem, FNM_EXTMATCH);
}

bool module_goes_by(const struct module *module, const char *name)
{
	size_t length = strlen(name);

	if (strncmp(module->name, name, length) != 0)
		return is_old_glibcs_file(module->name, name);
	return !module->name[length] || (module->name[length] == '.' && strstr(name, ".so"));
}

struct module *module_map_find_name(const struct module_map *map, const char *name)
{
	struct module *found = NULL;

	vector_for_each(mapping, &map->mappings) {
		if (!module_goes_by(mapping->module, name))
			continue;
		if (found && found != mapping->module)
			return NULL;
		found = mapping->module;
	}
	return found;
}
