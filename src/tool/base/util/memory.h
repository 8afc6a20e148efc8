/* SPDX-License-Identifier: MIT */
/* Allocation that ends the tool with a message when memory runs out. */
#ifndef TOOL_BASE_UTIL_MEMORY_H
#define TOOL_BASE_UTIL_MEMORY_H

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#include "common/base/compiler.h"

#define NEVER_NULL __attribute__((returns_nonnull))

_Noreturn void out_of_memory(void);

/*
 * For the result of a library's own allocator: returns the block, or ends the tool if it is NULL.
 */
void *require_allocated(void *block) NEVER_NULL;

void *xcalloc(size_t count, size_t size) NEVER_NULL;
void *xreallocarray(void *block, size_t count, size_t size) NEVER_NULL;
char *xstrdup(const char *text) NEVER_NULL;
char *xstrndup(const char *text, size_t length) NEVER_NULL;
char *xformat(const char *format, ...) PRINTF_LIKE(1) NEVER_NULL;
char *xvformat(const char *format, va_list arguments)
	__attribute__((format(printf, 1, 0))) NEVER_NULL;
FILE *memory_stream(char **text, size_t *length) NEVER_NULL;

/* For a block that is filled right away: a large one gets huge pages. May return NULL. */
void *allocate_bulk(size_t size);

#endif
