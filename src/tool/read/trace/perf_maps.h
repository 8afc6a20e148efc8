/* SPDX-License-Identifier: MIT */
/* The names of generated code, from the copies of perf's map files at the top of a trace. */
#ifndef TOOL_READ_TRACE_PERF_MAPS_H
#define TOOL_READ_TRACE_PERF_MAPS_H

#include <stdbool.h>

#include "tool/base/util/hash_map.h"
#include "tool/base/util/vector.h"

/* A copy has the name of the file in /tmp, with a dot before it. */
#define PERF_MAP_NAME "perf-%lld.map"

enum {
	LARGEST_PERF_MAP = 256 << 20
};

struct generated_function {
	uint64_t start, end;
	uint64_t reach;	  /* the highest end of this function and all earlier ones */
	const char *name; /* points into the map's text, so later lines have higher pointers */
};

struct perf_map {
	char *path;
	char *text;				     /* NULL until a name is asked for */
	VECTOR(struct generated_function) functions; /* by their starts */
};

struct perf_maps {
	VECTOR(struct perf_map) list;
	struct hash_map by_pid; /* index + 1 */
};

/* Adds the maps of a trace, which is a directory or a pack. A zeroed struct perf_maps is empty. */
void perf_maps_add(struct perf_maps *maps, const char *trace);
void perf_maps_deinit(struct perf_maps *maps);

static inline struct perf_map *perf_maps_find(const struct perf_maps *maps, int64_t pid)
{
	uint32_t number = hash_map_get(&maps->by_pid, pid);

	return number ? &maps->list.items[number - 1] : NULL;
}

/* Returns the name in the last line of the map that covers the address, or NULL. */
const char *perf_map_name(struct perf_map *map, uint64_t address);

#endif
