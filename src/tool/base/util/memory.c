/* SPDX-License-Identifier: MIT */
#include "tool/base/util/memory.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tool/base/util/message.h"

enum {
	CACHE_LINE = 64,
	HUGE_PAGE = 2 << 20,
};

void out_of_memory(void)
{
	message_fatal("out of memory");
}

void *require_allocated(void *block)
{
	if (!block)
		out_of_memory();
	return block;
}

void *xcalloc(size_t count, size_t size)
{
	return require_allocated(calloc(count ? count : 1, size));
}

void *xreallocarray(void *block, size_t count, size_t size)
{
	char *grown = require_allocated(reallocarray(block, count ? count : 1, size));

	/* Advise from the page's start, since mremap cannot move a mapping that is split. */
	if (count * size >= 2 * HUGE_PAGE) {
		size_t before = (uintptr_t) grown % getpagesize();

		madvise(grown - before, before + malloc_usable_size(grown), MADV_HUGEPAGE);
	}
	return grown;
}

void *allocate_bulk(size_t size)
{
	const size_t alignment = size >= HUGE_PAGE / 2 ? HUGE_PAGE : CACHE_LINE;
	const size_t rounded = (size + alignment - 1) / alignment * alignment;
	void *block = rounded ? aligned_alloc(alignment, rounded) : NULL;

	if (!block)
		return malloc(size);
	if (alignment == HUGE_PAGE)
		madvise(block, rounded, MADV_HUGEPAGE);
	return block;
}

char *xstrdup(const char *text)
{
	return require_allocated(strdup(text));
}

char *xstrndup(const char *text, size_t length)
{
	return require_allocated(strndup(text, length));
}

char *xvformat(const char *format, va_list arguments)
{
	char *text;

	return require_allocated(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *xformat(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	text = xvformat(format, arguments);
	va_end(arguments);
	return text;
}

FILE *memory_stream(char **text, size_t *length)
{
	return require_allocated(open_memstream(text, length));
}
