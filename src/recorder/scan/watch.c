/* SPDX-License-Identifier: MIT */
#include "recorder/scan/watch.h"

#include <string.h>
#include <sys/param.h>

#include "common/base/string.h"
#include "recorder/link/recording_link.h"
#include "recorder/rebind/known_modules.h"
#include "recorder/scan/patience.h"

enum {
	/* The depth of stack that an event uses, unless it has to compute an unwind rule. */
	WIPED_STACK_BYTES = 2048,
	PAGES_ASKED_AT_ONCE = 256,
};

uintptr_t watch_first_break;
char watch_unknown_allocator[64];

/*
 * Counts the threads inside realloc. A forked child has none of them, so the kernel wipes this
 * page.
 */
static struct {
	int count;
	bool are_stopped;
} * moves;
static THREAD_LOCAL int own_moves;

/*
 * A library that holds only an allocator, so that its mappings are not roots. A library with other
 * code too may keep real pointers in its mappings.
 */
static struct pure_allocator {
	uintptr_t start, end;
	uintptr_t tls_offset, tls_size; /* the offset is from the thread's descriptor */
} pure_allocators[4];
static size_t pure_allocator_count;

static bool is_pure_allocator(const char *name)
{
	return string_after(name, "libjemalloc") || string_after(name, "libtcmalloc") ||
	       string_after(name, "libmimalloc");
}

static int consider_module(struct dl_phdr_info *info, size_t size, void *unused)
{
	const char *name = string_base_name(info->dlpi_name);
	struct pure_allocator *allocator = &pure_allocators[pure_allocator_count];

	(void) size, (void) unused;
	if (!is_pure_allocator(name))
		return 0;
	for (int i = 0; i < info->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &info->dlpi_phdr[i];

		if (segment->p_type == PT_LOAD && segment->p_flags & PF_X) {
			allocator->start = info->dlpi_addr + segment->p_vaddr;
			allocator->end = allocator->start + segment->p_memsz;
		} else if (segment->p_type == PT_TLS && info->dlpi_tls_data) {
			allocator->tls_offset = (uintptr_t) info->dlpi_tls_data - pthread_self();
			allocator->tls_size = segment->p_memsz;
		}
	}
	return ++pure_allocator_count == ARRAY_SIZE(pure_allocators);
}

void watch_note_allocators_tls(uintptr_t descriptor)
{
	for (size_t i = 0; i < pure_allocator_count; i++)
		memory_map_note_allocators_tls(descriptor + pure_allocators[i].tls_offset,
					       pure_allocators[i].tls_size);
}

bool watch_is_allocators_tls(uintptr_t descriptor, uintptr_t address)
{
	for (size_t i = 0; i < pure_allocator_count; i++) {
		if (address - descriptor - pure_allocators[i].tls_offset <
		    pure_allocators[i].tls_size)
			return true;
	}
	return false;
}

void watch_begin(void)
{
#ifdef __x86_64__
	__builtin_cpu_init();
#endif
	watch_first_break = system_call(SYS_brk, 0L);
	moves = pages_map(sizeof(*moves));
	if (!moves || !memory_map_init())
		return;
	system_call(SYS_madvise, moves, sizeof(*moves), MADV_WIPEONFORK);
	dl_iterate_phdr(consider_module, NULL);
}

void watch_give_up(void)
{
	store_relaxed(&memory_map.is_incomplete, true);
}

usable_size_function *watch_allocator(const struct dynamic_module *allocator)
{
	static const char *const names[] = { "malloc_usable_size", "je_malloc_usable_size",
					     "tc_malloc_size", "mi_usable_size" };
	const char *name = string_base_name(dynamic_name(allocator));

	if (!is_pure_allocator(name) &&
	    allocator->loaded.start != known_modules.libc.loaded.start && !*watch_unknown_allocator)
		memcpy(watch_unknown_allocator, name,
		       strnlen(name, sizeof(watch_unknown_allocator) - 1));
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const ElfW(Sym) *symbol = dynamic_next_function(allocator, names[i], NULL);

		if (symbol)
			return (usable_size_function *) (allocator->loaded.bias + symbol->st_value);
	}
	watch_give_up();
	return NULL;
}

static void begin_move(void)
{
	own_moves++;
	__atomic_fetch_add(&moves->count, 1, __ATOMIC_SEQ_CST);
	if (likely(!__atomic_load_n(&moves->are_stopped, __ATOMIC_SEQ_CST)) || own_moves > 1)
		return;
	__atomic_fetch_sub(&moves->count, 1, __ATOMIC_RELEASE);
	wait_for_ever();
}

bool watch_stop_moves(void)
{
	__atomic_store_n(&moves->are_stopped, true, __ATOMIC_SEQ_CST);
	for (int naps = 0; __atomic_load_n(&moves->count, __ATOMIC_SEQ_CST) > 0; naps++) {
		if (own_moves || !nap_longer(naps))
			return false;
	}
	return true;
}

/* Until its constructor has run, tcmalloc allocates inside this call, and returns 0. */
static size_t usable_size(const struct watched_call *call, uintptr_t block)
{
	static THREAD_LOCAL bool is_asking;
	size_t size;

	if (is_asking)
		return 0;
	is_asking = true;
	size = call->usable_size((void *) block);
	is_asking = false;
	return size;
}

void watch_before_call(struct watched_call *call)
{
	/* Stop the map from growing in a process that outlives its recording. */
	if (unlikely(recording_is_over()))
		watch_give_up();
	if (call->is_moving)
		begin_move();
	if (call->old && memory_map_has_block(call->old)) {
		size_t usable = usable_size(call, call->old);
		size_t known = memory_map_remove_block(call->old, usable);

		call->old_size = MAX(usable, known);
	}
}

/*
 * Zeroes a range. In a large range it skips non-resident pages, so that the process does not grow.
 */
static void wipe(uintptr_t start, uintptr_t end)
{
	const uintptr_t page = getpagesize();
	uintptr_t at = roundup(start, page);
	unsigned char resident[PAGES_ASKED_AT_ONCE];

	if (end - start < 16 * page) {
		memset((void *) start, 0, end - start);
		return;
	}
	memset((void *) start, 0, at - start);
	for (size_t count; (count = MIN((end - at) / page, sizeof(resident)));) {
		bool is_known = !system_call(SYS_mincore, at, count * page, resident);

		for (size_t i = 0; i < count; i++, at += page) {
			if (is_known && resident[i] & 1)
				memset((void *) at, 0, page);
		}
	}
	memset((void *) at, 0, end - at);
}

/* New bytes are zeroed, or the pointers in a freed block would count as those of its new owner. */
void watch_after_call(const struct watched_call *call, uintptr_t block, size_t size, bool may_wipe)
{
	size_t usable = block ? usable_size(call, block) : 0;

	size = usable || !block ? usable : size;
	if (may_wipe && size > call->old_size && (!call->old || call->old_size))
		wipe(block + call->old_size, block + size);
	if (block)
		memory_map_add_block(block, size);
	if (call->is_moving) {
		__atomic_fetch_sub(&moves->count, 1, __ATOMIC_RELEASE);
		own_moves--;
	}
}

/*
 * memcpy leaves an allocator's pointers in the upper AVX-512 registers, and new threads inherit
 * them. These registers are caller-saved, so it is safe to clear them.
 */
static ALWAYS_INLINE void wipe_upper_vector_registers(void)
{
#ifdef __x86_64__
	if (__builtin_cpu_supports("avx512vl"))
		__asm__ volatile(".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
				 "vpxord %xmm\\n, %xmm\\n, %xmm\\n\n"
				 ".endr");
#endif
}

/* A substitute for the zero_call_used_regs attribute, for gcc before 11 and clang before 15. */
static ALWAYS_INLINE void wipe_scratch_registers(void)
{
#if !__has_attribute(zero_call_used_regs) && defined(__x86_64__)
	__asm__ volatile(".irp name, rax,rcx,rdx,rsi,rdi,r8,r9,r10,r11\n"
			 "xor %%\\name, %%\\name\n"
			 ".endr"
			 :
			 :
			 : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "cc");
#elif !__has_attribute(zero_call_used_regs) && defined(__aarch64__)
	__asm__ volatile(".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17\n"
			 "mov x\\n, xzr\n"
			 ".endr"
			 :
			 :
			 : "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11",
			   "x12", "x13", "x14", "x15", "x16", "x17");
#endif
}

#if __has_attribute(zero_call_used_regs)
__attribute__((zero_call_used_regs("all")))
#endif
NOINLINE void
watch_wipe_stack(void)
{
	char bytes[WIPED_STACK_BYTES];

	memset(bytes, 0, sizeof(bytes));
	__asm__ volatile("" : : "r"(bytes) : "memory");
	wipe_upper_vector_registers();
	wipe_scratch_registers();
}

static bool is_pure_allocators(const void *caller)
{
	for (size_t i = 0; i < pure_allocator_count; i++) {
		if ((uintptr_t) caller >= pure_allocators[i].start &&
		    (uintptr_t) caller < pure_allocators[i].end)
			return true;
	}
	return false;
}

void watch_mapping(const void *start, size_t size, const void *caller)
{
	if (is_watching() && start != MAP_FAILED)
		memory_map_set_use((uintptr_t) start, size,
				   is_pure_allocators(caller) ? PAGE_NO_ROOT : PAGE_UNKNOWN);
}

void watch_break(const void *start, size_t size, const void *caller)
{
	if (is_watching() && !is_pure_allocators(caller))
		memory_map_set_use((uintptr_t) start, size, PAGE_PROGRAMS_BREAK);
}

void watch_thread(pthread_t thread, bool is_joinable, const void *function)
{
	struct thread_note *note = is_watching() && thread ? memory_map_thread_note(thread) : NULL;

	if (note)
		*note = (struct thread_note){ recording_link.pid, is_joinable,
					      is_tracer_code(function),
					      thread % SMALLEST_PAGE / THREAD_PLACE_UNIT };
}

void watch_thread_release(pthread_t thread)
{
	struct thread_note *note = is_watching() ? memory_map_thread_note(thread) : NULL;

	if (note)
		note->is_joinable = false;
}
