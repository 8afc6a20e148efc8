/* SPDX-License-Identifier: MIT */
/* Keeps one copy of each string, and numbers them. The empty string is number 0. */
#ifndef TOOL_BASE_UTIL_STRING_POOL_H
#define TOOL_BASE_UTIL_STRING_POOL_H

#include "tool/base/util/hash_map.h"
#include "tool/base/util/vector.h"

/* A zeroed struct is an empty pool. */
struct string_pool {
	VECTOR(char *) strings; /* number N is at N - 1 */
	struct hash_map by_hash;
};

void string_pool_deinit(struct string_pool *pool);
uint32_t string_pool_add(struct string_pool *pool, const char *text);

static inline const char *string_pool_text(const struct string_pool *pool, uint32_t number)
{
	return number ? pool->strings.items[number - 1] : "";
}

/* The pool's copy. Equal strings give equal pointers. */
const char *string_pool_intern(struct string_pool *pool, const char *text);

#endif
