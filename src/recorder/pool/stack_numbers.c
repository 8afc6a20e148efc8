/* SPDX-License-Identifier: MIT */
#include "recorder/pool/stack_numbers.h"

#include <sys/param.h>

#include "recorder/link/tracer_costs.h"
#include "recorder/pool/slab_writer.h"
#include "recorder/scan/watch.h"

enum {
	FIRST_TABLE_SIZE = 1 << 7,
	/* Growing the table takes a lock in the kernel, which a real-time thread should avoid. */
	FIRST_REAL_TIME_TABLE_SIZE = 1 << 16,
	TABLE_GROWTH = 4,
};

/*
 * A hash table from stack ids to numbers. It is only a cache: if a race keeps a stack out of the
 * table, the stack is defined again under a new number.
 */
struct number_table {
	size_t mask; /* 0 in no_table, the placeholder until a table is mapped */
	size_t count;
	struct numbered_stack {
		uint64_t id;
		uint64_t number; /* 0 until the id's definition has been written */
	} entries[];
};

struct stack_numbering stack_numbering;

static struct number_table no_table = { .entries = { { 0 } } };
static struct number_table *table = &no_table;
static uint32_t last_number;
static bool has_told_modules;

static size_t table_bytes(size_t size)
{
	return sizeof(struct number_table) + size * sizeof(struct numbered_stack);
}

/* Returns the entry with this id, or the empty entry where it belongs. A table is never full. */
static struct numbered_stack *entry_for(struct number_table *in, uint64_t id)
{
	for (size_t at = id;; at++) {
		struct numbered_stack *entry = &in->entries[at & in->mask];
		uint64_t found = load_relaxed(&entry->id);

		if (found == id || !found)
			return entry;
	}
}

static uint32_t known_number(uint64_t id)
{
	const struct numbered_stack *entry = entry_for(load_acquire(&table), id);
	uint32_t number = load_acquire(&entry->number);

	return load_relaxed(&entry->id) == id ? number : 0;
}

/* Returns false if the table is half full. */
static bool remember(struct number_table *in, uint64_t id, uint64_t number)
{
	struct numbered_stack *entry = entry_for(in, id);
	uint64_t none = 0;

	if (__atomic_fetch_add(&in->count, 1, __ATOMIC_RELAXED) >= in->mask / 2)
		return false;
	if (__atomic_compare_exchange_n(&entry->id, &none, id, false, __ATOMIC_RELAXED,
					__ATOMIC_RELAXED))
		store_release(&entry->number, number);
	return true;
}

/*
 * The old table stays mapped, because other threads may still be reading it. All the old tables
 * together add a third to the size of the current one.
 */
static COLD void grow_table(struct number_table *old)
{
	size_t size = MAX((old->mask + 1) * TABLE_GROWTH,
			  tracer_prefaults ? FIRST_REAL_TIME_TABLE_SIZE : FIRST_TABLE_SIZE);
	struct number_table *larger = pages_map(table_bytes(size));

	if (!larger)
		return;
	larger->mask = size - 1;
	for (size_t i = 0; i <= old->mask; i++) {
		uint64_t number = load_acquire(&old->entries[i].number);

		if (number)
			remember(larger, old->entries[i].id, number);
	}
	if (!__atomic_compare_exchange_n(&table, &old, larger, false, __ATOMIC_RELEASE,
					 __ATOMIC_RELAXED)) {
		pages_unmap(larger, table_bytes(size));
	} else if (is_watching()) {
		/* Keep the scan out: an id is a hash, and may equal an address in a lost block. */
		memory_map_set_use((uintptr_t) larger, table_bytes(size), PAGE_NO_ROOT);
	}
}

/* MADV_DONTNEED zeroes the table. It fails for locked pages, and the table is then abandoned. */
static void empty_table(void)
{
	const size_t mask = table->mask;

	if (mask && !system_call(SYS_madvise, table, table_bytes(mask + 1), (long) MADV_DONTNEED))
		table->mask = mask;
	else
		table = &no_table;
}

void stack_numbers_begin(const struct context_options *options)
{
	stack_numbering.options = *options;
	stack_numbering.owner += (uintptr_t) HASH_KEY_0;
	last_number = 0;
	has_told_modules = false;
	empty_table();
}

static void write_module(const struct loaded_module *module, const char *path)
{
	const struct cursor build_id = module_build_id(module);

	slab_write_event(&(struct recorded_event){ RECORDED_MODULE,
						   { module->start, module->end - module->start,
						     module->bias },
						   path,
						   build_id.next,
						   cursor_left(&build_id) },
			 0);
}

/* The flag is set afterwards, so a race can emit the modules twice but cannot skip them. */
static void tell_permanent_modules(struct scratch *path_buffer)
{
	told_modules_add_permanent(&(struct module_teller){ 0, path_buffer, write_module });
	store_release(&has_told_modules, true);
}

void stack_numbers_prepare_thread(void)
{
	struct hold hold;
	struct workspace *workspace = workspace_acquire(&hold);

	if (workspace)
		workspace_release(workspace);
	if (!load_acquire(&table)->mask)
		grow_table(&no_table);
}

void stack_numbers_tell_modules(void)
{
	static struct scratch path_buffer;

	tell_permanent_modules(&path_buffer);
}

static uint32_t define(uint64_t id, const struct stack *stack)
{
	struct held_slab held = slab_hold(2 + stack->count);
	struct number_table *current = load_acquire(&table);
	uint32_t number;
	uint64_t *out;

	if (!held.slab)
		return 0;
	number = __atomic_add_fetch(&last_number, 1, __ATOMIC_RELAXED);
	out = slab_next_word(held);
	out[0] = slab_stamp(held, RECORD_OF_STACK);
	*(struct record_stack_head *) &out[1] =
		(struct record_stack_head){ number, stack->count, stack->end };
	for (unsigned i = 0; i < stack->count; i++)
		out[2 + i] =
			stack->frames[i] == STACK_ADDRESS_SIGNAL ? UINT64_MAX : stack->frames[i];
	slab_release(held, 2 + stack->count);
	if (!remember(current, id, number)) {
		grow_table(current);
		remember(load_acquire(&table), id, number);
	}
	return number;
}

NOINLINE uint32_t stack_number_slowly(struct workspace *workspace, const struct shape_query *query,
				      bool is_recognized)
{
	struct stack_lookup *lookup = &workspace->lookup;
	const struct stack *stack = &lookup->stack;
	const uint64_t period = stack_numbering.owner;
	uint32_t number;
	uint64_t id;

	if (!is_recognized)
		stack_lookup_capture(lookup, query, &stack_numbering.options);
	if (unlikely(!load_acquire(&has_told_modules)))
		tell_permanent_modules(&workspace->path_buffer);
	if (walk_has_transient_code(stack->walk) &&
	    !told_modules_cover(stack->walk, period, &workspace->last_told))
		told_modules_add(stack, &(struct module_teller){ period, &workspace->path_buffer,
								 write_module });
	if (is_recognized)
		return lookup->value;
	id = id_of(stack);
	number = known_number(id) ?: define(id, stack);
	/*
	 * A thread that finds the number in the shape cache must also see the stack's definition.
	 */
	__atomic_thread_fence(__ATOMIC_RELEASE);
	if (number)
		stack_lookup_store(lookup, query, &stack_numbering.options, number);
	return number;
}
