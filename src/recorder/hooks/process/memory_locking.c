/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/process/memory_locking.h"

#include <pthread.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "common/format/tracer_library.h"
#include "recorder/hooks/seccomp/seccomp.h"
#include "recorder/link/own_memory.h"
#include "recorder/output/write_gate.h"
#include "recorder/rebind/known_modules.h"
#include "recorder/scan/mappings.h"

enum {
	/* glibc reserves twice this size for the arena of each thread that allocates. */
	LEAST_ARENA_RESERVE = 32 << 20
};

static bool is_lttng_ours;

/* The state of the callbacks below. mappings_open keeps other threads out. */
static struct {
	void (*on_part)(struct address_range part, bool is_ours);
	size_t programs_bytes;
	long lock_flags;
	uintptr_t guard_end;
	size_t stack_size; /* of a thread, including the guard page */
} pass;

/*
 * From glibc 2.42 on, a stack's guard is not a separate mapping, so only the size identifies a
 * stack.
 */
static void note_if_stack(const struct kernel_mapping *mapping)
{
	const size_t size = mapping->end - mapping->start;
	const bool is_thread_stack =
		mapping->start == pass.guard_end || size % pass.stack_size == 0;

	if (*mapping->name || (mapping->is_readable && !is_thread_stack))
		return;
	own_memory_add(mapping->start, size);
	if (!mapping->is_readable)
		pass.guard_end = mapping->end;
}

void memory_locking_note_lttng(void)
{
	pthread_attr_t defaults;

	is_lttng_ours = true;
	if (!mappings_open())
		return;
	pthread_attr_init(&defaults);
	pthread_attr_getstacksize(&defaults, &pass.stack_size);
	pthread_attr_destroy(&defaults);
	pass.stack_size += getpagesize();
	mappings_visit(note_if_stack);
	mappings_close();
}

static bool is_wholly_ours(const struct kernel_mapping *mapping)
{
	/* "shm-ust-consumer" is the name of the buffers of a daemon other than our private one. */
	if (mapping->is_shared)
		return recording_link_owns_file(mapping->name) ||
		       (recording_link.is_attached && strstr(mapping->name, "shm-ust-consumer"));
	return is_lttng_ours && (tracer_library_of(mapping->name) ||
				 (!mapping->is_readable && !*mapping->name &&
				  mapping->end - mapping->start >= LEAST_ARENA_RESERVE));
}

/*
 * The kernel merges adjacent mappings, so one mapping can be partly ours and partly the program's.
 */
static void split_mapping(const struct kernel_mapping *mapping)
{
	struct address_range rest = { mapping->start, mapping->end };

	while (rest.start < rest.end) {
		struct address_range ours =
			is_wholly_ours(mapping) ? rest : own_memory_first_in(rest);

		if (rest.start < ours.start)
			pass.on_part((struct address_range){ rest.start, ours.start }, false);
		if (ours.start < ours.end)
			pass.on_part(ours, true);
		rest.start = ours.end;
	}
}

static void add_module(const struct dynamic_module *module)
{
	const uintptr_t start = module->loaded.start & -(uintptr_t) getpagesize();
	const struct address_range range = { start, module->loaded.end };

	if (module->loaded.end && own_memory_first_in(range).start != start)
		own_memory_add(start, module->loaded.end - start);
}

static void visit_parts(void (*on_part)(struct address_range part, bool is_ours))
{
	add_module(&known_modules.own);
	add_module(&known_modules.provider);
	pass.on_part = on_part;
	mappings_visit(split_mapping);
}

static void count_part(struct address_range part, bool is_ours)
{
	pass.programs_bytes += is_ours ? 0 : part.end - part.start;
}

static void release_part(struct address_range part, bool is_ours)
{
	if (is_ours)
		system_call(SYS_munlock, part.start, part.end - part.start);
}

/* As with mlockall, it is no error if a page cannot be faulted in. */
static void lock_part(struct address_range part, bool is_ours)
{
	release_part(part, is_ours);
	if (!is_ours)
		system_call(SYS_mlock2, part.start, part.end - part.start, pass.lock_flags);
}

static bool is_within_limit(void)
{
	struct rlimit limit;

	pass.programs_bytes = 0;
	visit_parts(count_part);
	return !getrlimit(RLIMIT_MEMLOCK, &limit) && pass.programs_bytes <= limit.rlim_cur;
}

/* Returns 0, or a negated error number. */
static long lock_in_parts(int flags)
{
	/*
	 * With MCL_ONFAULT, this faults no page in, and shows whether the process may lock memory.
	 */
	long result = system_call(SYS_mlockall, (long) (flags | MCL_ONFAULT));

	if (result && (result != -ENOMEM || !is_within_limit()))
		return result;
	if (flags & MCL_FUTURE)
		system_call(SYS_mlockall, (long) (flags & ~MCL_CURRENT));
	else if (result && own_memory_would_be_locked)
		system_call(SYS_munlockall);
	store_relaxed(&own_memory_would_be_locked, flags & MCL_FUTURE);
	pass.lock_flags = flags & MCL_ONFAULT ? MLOCK_ONFAULT : 0;
	visit_parts(lock_part);
	return 0;
}

int lock_programs_memory(int flags)
{
	long result;

	if (flags & MCL_CURRENT && !write_gate_is_stopped() && !seccomp_bars_locking() &&
	    mappings_open()) {
		result = lock_in_parts(flags);
		mappings_close();
	} else {
		result = system_call(SYS_mlockall, (long) flags);
		if (!result)
			store_relaxed(&own_memory_would_be_locked,
				      flags & MCL_FUTURE && !seccomp_bars_locking());
		if (flags & MCL_CURRENT)
			recording_link_remark(REMARK_LOCKED_TOGETHER);
	}
	if (result)
		errno = (int) -result;
	return result ? -1 : 0;
}

int unlock_all_memory(void)
{
	store_relaxed(&own_memory_would_be_locked, false);
	return (int) syscall(SYS_munlockall);
}

void memory_locking_release_ours(void)
{
	if (!own_memory_would_be_locked || !mappings_open())
		return;
	visit_parts(release_part);
	mappings_close();
}

const struct hook locking_hooks[] = {
	{ .name = "mlockall", .replacement = lock_programs_memory },
	{ .name = "munlockall", .replacement = unlock_all_memory },
	{ 0 },
};
