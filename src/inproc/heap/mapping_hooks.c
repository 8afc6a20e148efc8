/* mmap, munmap, mremap and the calls that move the break, wrapped by rebinding them. */
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS

#include <stdarg.h>
#include <sys/mman.h>
#include <unistd.h>

#include "inproc/heap/allocators.h"
#include "inproc/output/output.h"
#include "inproc/rebind/known_modules.h"
#include "inproc/scan/watch.h"

HOOKED(mmap);
HOOKED(mmap64);
HOOKED(munmap);
HOOKED(mremap);
HOOKED(sbrk);
HOOKED(brk);
static void *(*tcmallocs_sbrk)(intptr_t increment);

/* The tracer's own mappings are not the program's, and it makes some while holding its locks. */
#define RECORD_MAPPING(type, ...) \
	do { \
		if (output_wants(type) && !is_tracer_code(caller)) \
			OUTPUT_NUMBERS(type, caller, __VA_ARGS__); \
	} while (0)

#define HOOK_OF_MMAP(function, offset_type) \
	static void *hook_##function(void *address, size_t length, int protection, int flags, \
				     int file, offset_type offset) \
	{ \
		void *caller = CALLER(); \
		void *mapped = real_##function(address, length, protection, flags, file, offset); \
\
		watch_mapping(mapped, length, caller); \
		RECORD_MAPPING(RECORDED_MMAP, (uintptr_t) address, length, (unsigned) protection, \
			       (unsigned) flags, file, (uintptr_t) mapped); \
		return mapped; \
	}

HOOK_OF_MMAP(mmap, off_t)
HOOK_OF_MMAP(mmap64, off64_t)

static int hook_munmap(void *address, size_t length)
{
	void *caller = CALLER();
	int result;

	watch_mapping(address, length, NULL);
	result = real_munmap(address, length);
	RECORD_MAPPING(RECORDED_MUNMAP, (uintptr_t) address, length, result);
	return result;
}

static void *hook_mremap(void *address, size_t old_length, size_t new_length, int flags, ...)
{
	void *caller = CALLER(), *wanted = NULL, *mapped;
	va_list arguments;

	va_start(arguments, flags);
	if (flags & ~MREMAP_MAYMOVE)
		wanted = va_arg(arguments, void *);
	va_end(arguments);
	watch_mapping(address, old_length, NULL);
	mapped = real_mremap(address, old_length, new_length, flags, wanted);
	watch_mapping(mapped, new_length, caller);
	RECORD_MAPPING(RECORDED_MREMAP, (uintptr_t) address, old_length, new_length,
		       (unsigned) flags, (uintptr_t) mapped);
	return mapped;
}

const struct hook mapping_hooks[] = { HOOK(mmap), HOOK(mmap64), HOOK(munmap), HOOK(mremap), { 0 } };

static void *move_break(void *(*original)(intptr_t), intptr_t increment, void *caller)
{
	void *old = original(increment);

	if (old != (void *) -1 && increment > 0)
		watch_break(old, increment, caller);
	return old;
}

static void *hook_sbrk(intptr_t increment)
{
	return move_break(real_sbrk, increment, CALLER());
}

static void *hook_tcmallocs_sbrk(intptr_t increment)
{
	return move_break(tcmallocs_sbrk, increment, CALLER());
}

static int hook_brk(void *end)
{
	char *old = real_sbrk(0);
	int result = real_brk(end);

	if (!result && (char *) end > old)
		watch_break(old, (char *) end - old, CALLER());
	return result;
}

void break_hooks_install(struct dynamic_module *module, void *unused)
{
	static const struct hook of_libc[] = { HOOK(sbrk), HOOK(brk), { 0 } };
	/* It has its own, which the program's calls find first. */
	static const struct hook of_tcmalloc[] = { { "sbrk", hook_tcmallocs_sbrk, &tcmallocs_sbrk },
						   { 0 } };

	(void) unused;
	if (module->start == known_modules.libc.start)
		rebind_definitions(module, of_libc);
	else if (!tcmallocs_sbrk && dynamic_next_function(module, "tc_malloc", NULL))
		rebind_definitions(module, of_tcmalloc);
}
