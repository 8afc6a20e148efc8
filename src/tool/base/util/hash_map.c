/* SPDX-License-Identifier: MIT */
#include "tool/base/util/hash_map.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "tool/base/util/memory.h"

void hash_map_deinit(struct hash_map *map)
{
	free(map->entries);
	*map = (struct hash_map){ 0 };
}

/* Large pages spare most lookups a miss in the TLB. */
void *hash_table_allocate(size_t count, size_t size)
{
	void *table = allocate_bulk(count * size);

	return table ? memset(table, 0, count * size) : xcalloc(count, size);
}

static void grow(struct hash_map *map)
{
	struct hash_map old = *map;

	map->capacity = old.capacity ? old.capacity * 2 : 16;
	map->entries = hash_table_allocate(map->capacity, sizeof(*map->entries));
	for (size_t i = 0; i < old.capacity; i++) {
		if (old.entries[i].is_used)
			*hash_map_probe(map, old.entries[i].key) = old.entries[i];
	}
	free(old.entries);
}

uint32_t *hash_map_slot(struct hash_map *map, uint64_t key)
{
	struct hash_map_entry *entry;

	if (map->count * 4 >= map->capacity * 3)
		grow(map);
	entry = hash_map_probe(map, key);
	if (!entry->is_used) {
		*entry = (struct hash_map_entry){ .key = key, .is_used = 1 };
		map->count++;
	}
	return &entry->value;
}

uint64_t hash_buffer(const void *bytes, size_t length, uint64_t seed)
{
	return XXH3_64bits_withSeed(bytes, length, seed);
}
