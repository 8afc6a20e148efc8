/* SPDX-License-Identifier: MIT */
#include "tool/record/attach/stack_room.h"

#include <string.h>

#include "common/base/thread_descriptor.h"
#include "tool/base/system/proc_files.h"

enum {
	/* The kernel keeps the main stack this far from the mapping below. */
	STACK_GUARD_GAP = 1 << 20
};

/* 0 for the first thread, whose stack the kernel has made. */
static uintptr_t floor_by_descriptor(const struct held_thread *thread)
{
	uintptr_t words[DESCRIPTOR_SIZE / sizeof(uintptr_t)], floor = 0;

	if (!proc_read_memory(thread->id, thread->descriptor, words, sizeof(words)))
		return 0;
	for (size_t i = 0; !floor && i + 3 <= ARRAY_SIZE(words); i++)
		floor = descriptor_stack_floor(words + i, thread->descriptor + i * sizeof(*words),
					       thread->descriptor);
	return floor;
}

/* One of the kernel's workers for io_uring has its maker's descriptor, and no stack. */
bool thread_is_libcs(const struct held_thread *thread, pid_t pid)
{
	return thread->stack && (thread->id == pid || floor_by_descriptor(thread));
}

static bool can_grow_to(pid_t id, const struct proc_mapping *stack, uintptr_t below,
			uintptr_t lowest)
{
	const struct proc_text text = proc_line(proc_path(id, "limits").text, "Max stack size");
	const uint64_t limit = *text.text == 'u' ? UINT64_MAX : strtoull(text.text, NULL, 10);

	return lowest >= stack->start ||
	       (stack->end - lowest <= limit && lowest >= below + STACK_GUARD_GAP);
}

/* A program may have put guard pages of its own in a stack that it gave to libc. */
static bool is_readable(pid_t id, uintptr_t start, size_t size)
{
	char *bytes = xcalloc(size, 1);
	const bool is = proc_read_memory(id, start, bytes, size);

	free(bytes);
	return is;
}

bool thread_has_stack_room(const struct held_thread *thread, size_t size)
{
	const uintptr_t lowest = thread->stack - size, floor = floor_by_descriptor(thread);
	mapping_list mappings = proc_mappings(thread->id);
	uintptr_t below = 0;
	bool has_room = false;

	vector_for_each(mapping, &mappings) {
		if (thread->stack < mapping->start || thread->stack >= mapping->end)
			below = mapping->end;
		else if (floor)
			has_room = thread->stack < thread->descriptor && lowest >= floor &&
				   lowest >= mapping->start &&
				   is_readable(thread->id, lowest, size);
		else
			has_room = !strcmp(mapping->name, "[stack]") &&
				   can_grow_to(thread->id, mapping, below, lowest);
	}
	proc_mappings_deinit(&mappings);
	return has_room;
}
