/* SPDX-License-Identifier: MIT */
/* A typed array that grows. A zeroed struct is an empty vector. */
#ifndef TOOL_BASE_UTIL_VECTOR_H
#define TOOL_BASE_UTIL_VECTOR_H

#include <stdlib.h>

#include "tool/base/util/memory.h"

#define VECTOR(type) \
	struct { \
		__typeof__(type) *items; \
		size_t count; \
		size_t capacity; \
	}

#define vector_push(vector, ...) \
	do { \
		__auto_type grown_ = (vector); \
		if (!grown_->items || grown_->count == grown_->capacity) { \
			grown_->capacity = grown_->capacity * 2 + 8; \
			grown_->items = xreallocarray(grown_->items, grown_->capacity, \
						      sizeof(__typeof__(*grown_->items))); \
		} \
		grown_->items[grown_->count] = __VA_ARGS__; \
		grown_->count++; \
	} while (0)

/* With __auto_type, gcc 10 makes the variable const for a vector that is. */
#define vector_for_each(item, vector) \
	for (__typeof__(*(vector)->items) *(item) = (vector)->items; \
	     (item) && (item) < (vector)->items + (vector)->count; (item)++)

#define vector_deinit(vector) free((vector)->items)

#endif
