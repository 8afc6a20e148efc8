/*
 * The wrappers of mmap, munmap and mremap, for a file that defines WRAPPER(type, f), which begins
 * a wrapper, and ORIGINAL(f). That file must leave _FILE_OFFSET_BITS unset, so that mmap is not
 * renamed. It may define NOTE_MAPPING(start, length, caller), to hear of each new mapping, and with
 * no caller of each that is about to go.
 */
#ifndef INPROC_INTERPOSE_MAPPING_WRAPPERS_H
#define INPROC_INTERPOSE_MAPPING_WRAPPERS_H

#include <stdarg.h>
#include <sys/mman.h>

#include "inproc/interpose/mapping_events.h"
#include "inproc/interpose/tracer_modules.h"
#include "inproc/interpose/wrap.h"

#ifndef NOTE_MAPPING
#define NOTE_MAPPING(start, length, caller)
#endif

/* The tracer's own mappings are not the program's, and it makes some while holding its locks. */
#define RECORD_MAPPING(event, ...) \
	do { \
		if (lttng_ust_tracepoint_enabled(lttng_ust_callstack_mmap, event) && \
		    !tracer_module_at(CALLER())) \
			RECORD(lttng_ust_callstack_mmap, event, __VA_ARGS__, CALLER()); \
	} while (0)

WRAPPER(void *, mmap)
(void *address, size_t length, int protection, int flags, int file, off_t offset)
{
	void *mapped = ORIGINAL(mmap)(address, length, protection, flags, file, offset);

	NOTE_MAPPING(mapped, length, CALLER());
	RECORD_MAPPING(mmap, address, length, protection, flags, file, mapped);
	return mapped;
}

WRAPPER(void *, mmap64)
(void *address, size_t length, int protection, int flags, int file, off64_t offset)
{
	void *mapped = ORIGINAL(mmap64)(address, length, protection, flags, file, offset);

	NOTE_MAPPING(mapped, length, CALLER());
	RECORD_MAPPING(mmap, address, length, protection, flags, file, mapped);
	return mapped;
}

WRAPPER(int, munmap)(void *address, size_t length)
{
	int result;

	NOTE_MAPPING(address, length, NULL);
	result = ORIGINAL(munmap)(address, length);
	RECORD_MAPPING(munmap, address, length, result);
	return result;
}

WRAPPER(void *, mremap)(void *address, size_t old_length, size_t new_length, int flags, ...)
{
	void *wanted = NULL, *mapped;
	va_list arguments;

	va_start(arguments, flags);
	if (flags & ~MREMAP_MAYMOVE)
		wanted = va_arg(arguments, void *);
	va_end(arguments);
	NOTE_MAPPING(address, old_length, NULL);
	mapped = ORIGINAL(mremap)(address, old_length, new_length, flags, wanted);
	NOTE_MAPPING(mapped, new_length, CALLER());
	RECORD_MAPPING(mremap, address, old_length, new_length, flags, mapped);
	return mapped;
}

#endif
