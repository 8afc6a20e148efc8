/* The tracer's own libraries: lttng-ust, its wrappers, the provider and this one. */
#ifndef INPROC_INTERPOSE_TRACER_MODULES_H
#define INPROC_INTERPOSE_TRACER_MODULES_H

#include <link.h>
#include <stddef.h>
#include <stdint.h>

struct tracer_module {
	const char *path;
	const char *name; /* without its folder */
	uintptr_t bias;
	uintptr_t start, end;
	uintptr_t read_only_start, read_only_end; /* what the loader protected after relocation */
	ElfW(Dyn) * dynamic;			  /* NULL unless it is in a writable segment */
};

/* Those that were loaded with the program, which stay loaded. First called during start-up. */
const struct tracer_module *tracer_modules(size_t *ret_count);

/* NULL if the address is in none of them. */
const struct tracer_module *tracer_module_at(const void *address);

#endif
