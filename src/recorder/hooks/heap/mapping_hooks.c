/* SPDX-License-Identifier: MIT */
/* Hooks on mmap, munmap, mremap, brk and sbrk. */
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS

#include <stdarg.h>
#include <sys/mman.h>
#include <unistd.h>

#include "recorder/hooks/heap/allocators.h"
#include "recorder/output/output.h"
#include "recorder/rebind/known_modules.h"
#include "recorder/scan/watch.h"

/* Some versions of tcmalloc define these functions too, and the program's calls then go there. */
struct mapping_functions {
	__typeof__(&mmap) mmap;
	__typeof__(&mmap64) mmap64;
	__typeof__(&munmap) munmap;
	__typeof__(&mremap) mremap;
};

static struct mapping_functions of_libc, of_tcmalloc;
HOOKED(sbrk);
HOOKED(brk);
static void *(*tcmallocs_sbrk)(intptr_t increment);

/*
 * The tracer's mappings are left out: they are not the program's, and some are made under its
 * locks.
 */
#define RECORD_MAPPING(type, ...) \
	do { \
		if (output_wants(type) && !is_tracer_code(caller) && !is_libpthread_code(caller)) \
			OUTPUT_NUMBERS(type, caller, __VA_ARGS__); \
	} while (0)

static void *note_mmap(void *mapped, void *address, size_t length, int protection, int flags,
		       int file, void *caller)
{
	watch_mapping(mapped, length, caller);
	RECORD_MAPPING(RECORDED_MMAP, (uintptr_t) address, length, (unsigned) protection,
		       (unsigned) flags, file, (uintptr_t) mapped);
	return mapped;
}

static int unmap(const struct mapping_functions *real, void *address, size_t length, void *caller)
{
	int result;

	watch_mapping(address, length, NULL);
	result = real->munmap(address, length);
	RECORD_MAPPING(RECORDED_MUNMAP, (uintptr_t) address, length, result);
	return result;
}

static void *remap(const struct mapping_functions *real, void *address, size_t old_length,
		   size_t new_length, int flags, va_list rest, void *caller)
{
	void *wanted = flags & ~MREMAP_MAYMOVE ? va_arg(rest, void *) : NULL, *mapped;

	watch_mapping(address, old_length, NULL);
	mapped = real->mremap(address, old_length, new_length, flags, wanted);
	watch_mapping(mapped, new_length, caller);
	RECORD_MAPPING(RECORDED_MREMAP, (uintptr_t) address, old_length, new_length,
		       (unsigned) flags, (uintptr_t) mapped);
	return mapped;
}

#define HOOK_OF_MMAP(owner, function, offset_type) \
	static void *function##_##owner(void *address, size_t length, int protection, int flags, \
					int file, offset_type offset) \
	{ \
		return note_mmap( \
			(owner).function(address, length, protection, flags, file, offset), \
			address, length, protection, flags, file, CALLER()); \
	}

#define MAPPING_HOOKS(owner) \
	HOOK_OF_MMAP(owner, mmap, off_t) \
	HOOK_OF_MMAP(owner, mmap64, off64_t) \
	static int munmap_##owner(void *address, size_t length) \
	{ \
		return unmap(&(owner), address, length, CALLER()); \
	} \
	static void *mremap_##owner(void *address, size_t old_length, size_t new_length, \
				    int flags, ...) \
	{ \
		va_list rest; \
\
		va_start(rest, flags); \
		address = remap(&(owner), address, old_length, new_length, flags, rest, CALLER()); \
		va_end(rest); \
		return address; \
	} \
	static const struct hook hooks_##owner[] = { \
		{ "mmap", mmap_##owner, &(owner).mmap }, \
		{ "mmap64", mmap64_##owner, &(owner).mmap64 }, \
		{ "munmap", munmap_##owner, &(owner).munmap }, \
		{ "mremap", mremap_##owner, &(owner).mremap }, \
		{ 0 } \
	};

MAPPING_HOOKS(of_libc)
MAPPING_HOOKS(of_tcmalloc)

static bool is_tcmalloc(const struct dynamic_module *module)
{
	return dynamic_next_function(module, "tc_malloc", NULL);
}

void mapping_hooks_install(struct dynamic_module *module, void *unused)
{
	(void) unused;
	if (module->loaded.start == known_modules.libc.loaded.start)
		rebind_definitions(module, hooks_of_libc);
	else if (!of_tcmalloc.mmap && is_tcmalloc(module))
		rebind_definitions(module, hooks_of_tcmalloc);
}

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
	static const struct hook libcs[] = { HOOK(sbrk), HOOK(brk), { 0 } };
	static const struct hook tcmallocs[] = { { "sbrk", hook_tcmallocs_sbrk, &tcmallocs_sbrk },
						 { 0 } };

	(void) unused;
	if (module->loaded.start == known_modules.libc.loaded.start)
		rebind_definitions(module, libcs);
	else if (!tcmallocs_sbrk && is_tcmalloc(module))
		rebind_definitions(module, tcmallocs);
}
