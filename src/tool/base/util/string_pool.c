/* SPDX-License-Identifier: MIT */
#include "tool/base/util/string_pool.h"

#include <string.h>

void string_pool_deinit(struct string_pool *pool)
{
	vector_for_each(string, &pool->strings)
		free(*string);
	vector_deinit(&pool->strings);
	hash_map_deinit(&pool->by_hash);
}

uint32_t string_pool_add(struct string_pool *pool, const char *text)
{
	if (!*text)
		return 0;
	for (uint64_t key = hash_buffer(text, strlen(text), 0);; key++) {
		uint32_t *number = hash_map_slot(&pool->by_hash, key);

		if (!*number) {
			vector_push(&pool->strings, xstrdup(text));
			*number = pool->strings.count;
		}
		if (!strcmp(string_pool_text(pool, *number), text))
			return *number;
	}
}

const char *string_pool_intern(struct string_pool *pool, const char *text)
{
	static const char empty[] = "";
	uint32_t number = string_pool_add(pool, text);

	return number ? string_pool_text(pool, number) : empty;
}
