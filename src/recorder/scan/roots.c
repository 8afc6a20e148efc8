/* SPDX-License-Identifier: MIT */
#include "recorder/scan/roots.h"

#include <string.h>
#include <sys/param.h>

#include "common/base/string.h"
#include "recorder/link/recording_link.h"
#include "recorder/output/output.h"
#include "recorder/rebind/known_modules.h"
#include "recorder/scan/mappings.h"
#include "recorder/scan/marking.h"
#include "recorder/scan/registers.h"
#include "recorder/scan/watch.h"
#include "recorder/ust/lttng.h"
#include "stack/modules/loaded_module.h"

enum {
	/* glibc's HEAP_MAX_SIZE. The heaps of its per-thread arenas are aligned to this size. */
	ARENA_HEAP_SIZE = sizeof(long) == 8 ? 64 << 20 : 1 << 20,
	LARGEST_DESCRIPTOR = 2560,
	SMALLEST_STACK = 16 << 10,
	/* In struct pthread, the thread's result is at most this far before stack_members. */
	RESULT_DISTANCE = 256,
	/* A larger PROT_NONE mapping is taken for address space that was only reserved. */
	LARGEST_SEALED_MAPPING = 1 << 30,
};

/* glibc's heap_info. */
struct arena_heap {
	uintptr_t arena, previous;
	size_t size, usable_size;
};

/*
 * Three consecutive members of glibc's struct pthread. Their offset varies, so we search for them.
 */
struct stack_members {
	uintptr_t block;
	size_t size, guard_size;
};

static const struct parked_thread *live_threads;
static uintptr_t last_break;

/*
 * Recognises an allocator's own words that look like pointers to a block. glibc's arena points to
 * the headers of free chunks, which overlap the end of the block before them. jemalloc's
 * thread-local variables hold rounded addresses, and arrays of the low 16 bits of other addresses.
 */
static bool is_allocators_word(uintptr_t place, uintptr_t pointer, uintptr_t start, uintptr_t end)
{
	if (!page_has_allocators_tls(place))
		return pointer != start && pointer + sizeof(size_t) == end &&
		       dynamic_module_holds(&known_modules.libc, (void *) place);
	for (const struct parked_thread *thread = live_threads; thread; thread = thread->next) {
		if (watch_is_allocators_tls(thread->descriptor, place))
			return true;
	}
	return false;
}

static void add_words(uintptr_t start, uintptr_t end)
{
	marking_add_roots(start, end, is_allocators_word);
}

static void exclude(uintptr_t start, size_t size)
{
	memory_map_set_use(start, size, PAGE_NO_ROOT);
}

static void exclude_below(uintptr_t start, uintptr_t end, uintptr_t lowest_in_use)
{
	if (lowest_in_use < start || lowest_in_use >= end)
		return;
	exclude(start, lowest_in_use + 1 - start);
	add_words(lowest_in_use, (lowest_in_use | (SMALLEST_PAGE - 1)) + 1);
}

static const struct stack_members *find_stack(uintptr_t descriptor)
{
	for (uintptr_t at = descriptor; at < descriptor + LARGEST_DESCRIPTOR; at += sizeof(at)) {
		const struct stack_members *stack = (const struct stack_members *) at;

		if (stack->block && !(stack->block % SMALLEST_PAGE) && stack->block < descriptor &&
		    at - stack->block < stack->size && stack->size >= SMALLEST_STACK &&
		    stack->size - (at - stack->block) < at - stack->block &&
		    !(stack->guard_size % SMALLEST_PAGE) && stack->guard_size < stack->size)
			return stack;
	}
	return NULL;
}

/*
 * libc caches the stacks of ended threads for reuse, with their old contents. The stacks of
 * lttng-ust's threads are excluded too: they hold none of the program's blocks, and many stale
 * words.
 */
static void exclude_dead_stack(uintptr_t descriptor, struct thread_note note)
{
	const struct stack_members *stack = find_stack(descriptor);

	if (!stack)
		return;
	for (const struct parked_thread *thread = live_threads; thread; thread = thread->next) {
		if (thread->descriptor - stack->block < stack->size) {
			exclude_below(stack->block, descriptor,
				      note.is_tracers ? descriptor - 1 : thread->lowest_in_use);
			return;
		}
	}
	/* A forked child may still use data in the frames of its parent's other threads. */
	if (note.pid != recording_link.pid)
		return;
	exclude(stack->block, stack->size);
	if (note.is_joinable)
		add_words((uintptr_t) stack - RESULT_DISTANCE, (uintptr_t) stack);
}

static void exclude_dead_stacks(void)
{
	const struct region *region;

	for (size_t number = 0; (region = memory_map_next_region(&number)); number++) {
		for (size_t page = 0; page < REGION_PAGES; page++) {
			struct thread_note note = region->threads[page];

			if (note.pid)
				exclude_dead_stack((number << REGION_SHIFT) + page * SMALLEST_PAGE +
							   (size_t) note.place * THREAD_PLACE_UNIT,
						   note);
		}
	}
}

static uintptr_t lowest_in_use_by_main(void)
{
	for (const struct parked_thread *thread = live_threads; thread; thread = thread->next) {
		if (thread->tid == recording_link.pid)
			return thread->lowest_in_use;
	}
	return (uintptr_t) __libc_stack_end;
}

static void exclude_if_arena_heap(const struct arena_heap *heap)
{
	uintptr_t arena_offset =
		heap->previous ? heap->arena % ARENA_HEAP_SIZE : heap->arena - (uintptr_t) heap;

	if (arena_offset >= sizeof(*heap) && arena_offset <= 2 * sizeof(*heap) &&
	    !(heap->previous % ARENA_HEAP_SIZE) && heap->size && !(heap->size % SMALLEST_PAGE) &&
	    heap->size <= heap->usable_size && heap->usable_size <= ARENA_HEAP_SIZE)
		exclude((uintptr_t) heap, heap->usable_size);
}

static void add_pages(uintptr_t start, uintptr_t end)
{
	for (uintptr_t page = start & -SMALLEST_PAGE; page < end; page += SMALLEST_PAGE) {
		bool is_in_break =
			page >= roundup(watch_first_break, SMALLEST_PAGE) && page < last_break;

		if (!(page % ARENA_HEAP_SIZE) && page_use_at(page) == PAGE_UNKNOWN)
			exclude_if_arena_heap((const struct arena_heap *) page);
		if (is_in_break ? page_use_at(page) == PAGE_PROGRAMS_BREAK
				: page_use_at(page) != PAGE_NO_ROOT)
			add_words(MAX(page, start), MIN(page + SMALLEST_PAGE, end));
	}
}

/* Mappings that the scan must not read. Reading a device's memory can have side effects. */
static bool is_special(const char *name)
{
	return string_after(name, "[v") || string_after(name, "/sys/") ||
	       string_after(name, "anon_inode:") ||
	       (string_after(name, "/dev/") && !string_after(name, "/dev/zero") &&
		!string_after(name, "/dev/shm/") && !string_after(name, "/dev/hugepages/"));
}

struct page_part {
	uintptr_t start, end;
};

/*
 * Returns the part of a page that a module's writable segments cover. If they cover none of it, or
 * the page is in no module, it returns the whole page.
 */
static struct page_part data_in(uintptr_t page, size_t page_size)
{
	const struct page_part whole = { page, page + page_size };
	struct page_part data = { .start = whole.end, .end = whole.start };
	struct loaded_module module;

	/* The loader's range for a module may not be rounded to pages, so try both ends. */
	if (!module_find(page, &module) && !module_find(whole.end - 1, &module))
		return whole;
	for (unsigned i = 0; i < module.header_count; i++) {
		const ElfW(Phdr) *header = &module.headers[i];
		uintptr_t start = MAX(module.bias + header->p_vaddr, whole.start);
		uintptr_t end = MIN(module.bias + header->p_vaddr + header->p_memsz, whole.end);

		if (header->p_type == PT_LOAD && header->p_flags & PF_W && start < end)
			data = (struct page_part){ MIN(data.start, start), MAX(data.end, end) };
	}
	return data.start < data.end ? data : whole;
}

/*
 * The first and last pages of a module's data also hold its neighbours in the file, such as
 * constants and headers. Those are not roots.
 */
static void add_module_or_file(const struct kernel_mapping *mapping)
{
	const size_t page = getpagesize();
	uintptr_t start = data_in(mapping->start, page).start;
	uintptr_t end = data_in(mapping->end - page, page).end;

	/* The loader makes its first allocations in the rest of its last page. */
	if (dynamic_module_holds(&known_modules.loader, (void *) (mapping->end - page)))
		end = mapping->end;
	mappings_visit_written(start, end, mapping->is_shared, add_pages);
}

static void add_mapping(const struct kernel_mapping *mapping)
{
	/* LTTng's buffers and the pool hold the address of every block. */
	if (is_special(mapping->name) ||
	    (mapping->is_shared && recording_link_owns_file(mapping->name)))
		return;
	if (!mapping->is_readable &&
	    (!mappings_know_pages() || mapping->end - mapping->start > LARGEST_SEALED_MAPPING))
		return;
	if (mapping->is_shared && !mapping->is_writable &&
	    !string_after(mapping->name, "/dev/zero"))
		return;
	if (!strcmp(mapping->name, "[stack]"))
		exclude_below(mapping->start, mapping->end, lowest_in_use_by_main());
	if (mapping->name[0] == '/')
		add_module_or_file(mapping);
	else
		mappings_visit_written(mapping->start, mapping->end, mapping->is_shared, add_pages);
}

bool roots_add(const struct parked_thread *threads)
{
	live_threads = threads;
	last_break = system_call(SYS_brk, 0L);
	exclude(known_modules.own.loaded.start,
		known_modules.own.loaded.end - known_modules.own.loaded.start);
	exclude(known_modules.provider.loaded.start,
		known_modules.provider.loaded.end - known_modules.provider.loaded.start);
	output_visit_memory(exclude);
	if (lttng.provider)
		lttng.provider->visit_memory(exclude);
	/* A thread's stack can be a heap block to which nothing else points. */
	for (const struct parked_thread *thread = threads; thread; thread = thread->next) {
		marking_add_pointer((uintptr_t) thread);
		marking_add_pointer(thread->descriptor);
		marking_add_pointer(thread->signal_stack);
		watch_note_allocators_tls(thread->descriptor);
		if (thread->context)
			registers_visit(thread->context, add_words);
	}
	exclude_dead_stacks();
	return mappings_visit(add_mapping);
}
