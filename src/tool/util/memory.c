#include "tool/util/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "tool/util/message.h"

static void *checked(void *block)
{
	if (!block)
		message_fatal("out of memory");
	return block;
}

void *xcalloc(size_t count, size_t size)
{
	return checked(calloc(count ? count : 1, size));
}

void *xreallocarray(void *block, size_t count, size_t size)
{
	return checked(reallocarray(block, count ? count : 1, size));
}

void *allocate_bulk(size_t size)
{
	const size_t huge_page = 2 << 20, rounded = (size + huge_page - 1) / huge_page * huge_page;
	void *block = size >= huge_page / 2 && rounded ? aligned_alloc(huge_page, rounded) : NULL;

	if (!block)
		return malloc(size);
	madvise(block, rounded, MADV_HUGEPAGE);
	return block;
}

char *xstrdup(const char *text)
{
	return checked(strdup(text));
}

char *xstrndup(const char *text, size_t length)
{
	return checked(strndup(text, length));
}

char *xvformat(const char *format, va_list arguments)
{
	char *text;

	return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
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
	FILE *out = open_memstream(text, length);

	if (!out)
		message_fatal("out of memory");
	return out;
}
