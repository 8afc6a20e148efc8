/* SPDX-License-Identifier: MIT */
/* A map from 64-bit keys to 32-bit values, where 0 means absent. A zeroed struct is empty. */
#ifndef TOOL_BASE_UTIL_HASH_MAP_H
#define TOOL_BASE_UTIL_HASH_MAP_H

#include <stddef.h>
#include <stdint.h>

struct hash_map_entry {
	uint64_t key;
	uint32_t value;
	uint32_t is_used;
};

struct hash_map {
	struct hash_map_entry *entries;
	size_t capacity; /* 0 or a power of two */
	size_t count;
};

void hash_map_deinit(struct hash_map *map);

/* Adds the key with the value 0 if it is new. The pointer is valid until the next call. */
uint32_t *hash_map_slot(struct hash_map *map, uint64_t key);

/* Like xcalloc, but uses huge pages, for a large table that is read at random. */
void *hash_table_allocate(size_t count, size_t size);

uint64_t hash_buffer(const void *bytes, size_t length, uint64_t seed);

static inline uint64_t hash_number(uint64_t number)
{
	number = (number ^ number >> 32) * 0x9e3779b97f4a7c15;
	return number ^ number >> 32;
}

static inline uint64_t hash_pair_key(uint32_t high, uint32_t low)
{
	return (uint64_t) high << 32 | low;
}

/* The key's entry, or the unused one where it belongs. The map must have a capacity. */
static inline struct hash_map_entry *hash_map_probe(const struct hash_map *map, uint64_t key)
{
	for (size_t i = hash_number(key);; i++) {
		struct hash_map_entry *entry = &map->entries[i & (map->capacity - 1)];

		if (!entry->is_used || entry->key == key)
			return entry;
	}
}

static inline uint32_t hash_map_get(const struct hash_map *map, uint64_t key)
{
	return map->count ? hash_map_probe(map, key)->value : 0;
}

#endif
