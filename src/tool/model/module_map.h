/* SPDX-License-Identifier: MIT */
/* Says which module is loaded at each address of one process. A zeroed map is empty. */
#ifndef TOOL_MODEL_MODULE_MAP_H
#define TOOL_MODEL_MODULE_MAP_H

#include "tool/base/util/vector.h"
#include "tool/model/module.h"

struct mapping {
	uint64_t start, end;
	uint64_t bias; /* an address minus this is the address in the module */
	struct module *module;
	/*
	 * The provider read this from memory, which is more reliable than LTTng's reading of the
	 * file.
	 */
	bool is_from_provider;
};

struct module_map {
	VECTOR(struct mapping) mappings; /* in order, and never overlapping */
	uint64_t hash;			 /* equal maps have equal hashes */
};

void module_map_deinit(struct module_map *map);

/*
 * Replaces whatever overlaps the mapping. If the mapping has no module, this only clears the range.
 * The dynamic loader is shortened and not replaced, because on ARM the kernel puts the vDSO between
 * the loader's code and its data.
 */
void module_map_set(struct module_map *map, const struct mapping *mapping);

/* The first mapping that overlaps the range, or NULL. */
const struct mapping *module_map_find(const struct module_map *map, uint64_t start, uint64_t end);

/* Whether the loader could know the module by this name, as libx.so.1 for libx.so.1.2. */
bool module_goes_by(const struct module *module, const char *name);

/* NULL if no module goes by that name, or if several do. */
struct module *module_map_find_name(const struct module_map *map, const char *name);

#endif
