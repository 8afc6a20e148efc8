/* mmap, munmap and mremap. Both mmap and mmap64 are defined here, so neither may be renamed. */
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS

#include <stdarg.h>
#include <sys/mman.h>

#include "inproc/interpose/mapping_events.h"
#include "inproc/interpose/tracer_modules.h"
#include "inproc/interpose/wrap.h"

/* The tracer's own mappings are not the program's, and it makes some while holding its locks. */
#define RECORD_MAPPING(event, ...) \
	do { \
		if (lttng_ust_tracepoint_enabled(lttng_ust_callstack_mmap, event) && \
		    !tracer_module_at(CALLER())) \
			RECORD(lttng_ust_callstack_mmap, event, __VA_ARGS__, CALLER()); \
	} while (0)

EXPORT void *mmap(void *address, size_t length, int protection, int flags, int file, off_t offset)
{
	void *mapped = NEXT(mmap)(address, length, protection, flags, file, offset);

	RECORD_MAPPING(mmap, address, length, protection, flags, file, mapped);
	return mapped;
}

EXPORT void *mmap64(void *address, size_t length, int protection, int flags, int file,
		    off64_t offset)
{
	void *mapped = NEXT(mmap64)(address, length, protection, flags, file, offset);

	RECORD_MAPPING(mmap, address, length, protection, flags, file, mapped);
	return mapped;
}

EXPORT int munmap(void *address, size_t length)
{
	int result = NEXT(munmap)(address, length);

	RECORD_MAPPING(munmap, address, length, result);
	return result;
}

EXPORT void *mremap(void *address, size_t old_length, size_t new_length, int flags, ...)
{
	void *wanted = NULL, *mapped;
	va_list arguments;

	va_start(arguments, flags);
	if (flags & ~MREMAP_MAYMOVE)
		wanted = va_arg(arguments, void *);
	va_end(arguments);
	mapped = NEXT(mremap)(address, old_length, new_length, flags, wanted);
	RECORD_MAPPING(mremap, address, old_length, new_length, flags, mapped);
	return mapped;
}
