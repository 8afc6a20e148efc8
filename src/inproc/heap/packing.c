#include "inproc/heap/packing.h"

#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "inproc/scan/watch.h"
#include "inproc/support/system.h"

enum {
	FIRST_TABLE_SIZE = 1 << 10,
	TABLE_GROWTH = 4,
	/* As long as an ordinary event waits for room. */
	MAX_NAPS = 20 * 1000 * 1000 / GATE_NAP_MICROSECONDS,
};

struct packing packing;
THREAD_LOCAL uint64_t own_chunk;

/* For when there is no memory. It stays empty. */
static struct {
	struct stack_number_table table;
	struct numbered_stack entry;
} no_table;

/* Returns false if the table is half full. */
static bool remember(struct stack_number_table *table, uint64_t id, uint64_t number)
{
	struct numbered_stack *entry = stack_number_entry(table, id);
	uint64_t none = 0;

	if (__atomic_fetch_add(&table->count, 1, __ATOMIC_RELAXED) >= table->mask / 2)
		return false;
	if (__atomic_compare_exchange_n(&entry->id, &none, id, false, __ATOMIC_RELAXED,
					__ATOMIC_RELAXED))
		store_release(&entry->number, number);
	return true;
}

/* Other threads may still be reading the old one, so it stays. Together they are a third more. */
static COLD void grow_table(struct stack_number_table *old)
{
	size_t size = MAX((old->mask + 1) * TABLE_GROWTH, FIRST_TABLE_SIZE);
	size_t bytes = sizeof(*old) + size * sizeof(struct numbered_stack);
	struct stack_number_table *larger = pages_map(bytes);

	if (!larger)
		return;
	larger->mask = size - 1;
	for (size_t i = 0; i <= old->mask; i++) {
		uint64_t number = load_acquire(&old->entries[i].number);

		if (number)
			remember(larger, old->entries[i].id, number);
	}
	if (!__atomic_compare_exchange_n(&packing.numbers.table, &old, larger, false,
					 __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
		pages_unmap(larger, bytes);
	} else if (is_watching()) {
		/* An id is a hash, so it may equal an address in a lost block. */
		memory_map_set_use((uintptr_t) larger, bytes, PAGE_NO_ROOT);
	}
}

static uint8_t *pack_definition(struct held_chunk held, uint64_t number, const uintptr_t *frames,
				unsigned count, enum stack_end end)
{
	struct chunk_header *header = held.header;
	uint64_t *defined = held.body->defined, previous;
	unsigned limit = header->defined_end == end ? MIN(header->defined_count, count) : 0;
	uint8_t *out = packing_next_byte(held);
	unsigned shared = 0;

	while (shared < MIN(limit, PACKED_SHARED_FRAMES) &&
	       defined[shared] == frames[count - 1 - shared])
		shared++;
	previous = shared ? defined[shared - 1] : 0;
	*out++ = PACKED_DEFINITION | end << 4;
	out = pack_number(pack_number(pack_number(out, number), shared), count - shared);
	for (unsigned i = shared; i < count; i++) {
		uint64_t frame = frames[count - 1 - i];

		frame = frame == STACK_ADDRESS_SIGNAL ? UINT64_MAX : frame;
		out = pack_number(out, zigzag(frame - previous));
		previous = frame;
		if (i < PACKED_SHARED_FRAMES)
			defined[i] = frame;
	}
	header->defined_count = count;
	header->defined_end = end;
	return out;
}

static uint64_t define(uint64_t id, const uintptr_t *frames, unsigned count, enum stack_end end)
{
	struct held_chunk held = packing_hold(PACKED_LONGEST_CALL + count * PACKED_LONGEST_NUMBER);
	struct stack_number_table *table = load_acquire(&packing.numbers.table);
	uint64_t number;

	if (!held.header)
		return 0;
	number = __atomic_add_fetch(&packing.process->last_stack, 1, __ATOMIC_RELAXED);
	packing_release(held, pack_definition(held, number, frames, count, end));
	if (!remember(table, id, number)) {
		grow_table(table);
		remember(load_acquire(&packing.numbers.table), id, number);
	}
	return number;
}

COLD void packing_begin_process(void)
{
	struct packing_process *process = packing.process;
	struct stat status;

	process->pid_namespace = stat("/proc/self/ns/pid", &status) ? 0 : status.st_ino;
	process->last_stack = 0;
	do
		process->number =
			__atomic_add_fetch(&packing.view.pool->last_process, 1, __ATOMIC_RELAXED);
	while (!(uint16_t) process->number);
	packing.numbers.table = &no_table.table;
	store_release(&process->pid, recording_link.pid);
}

static struct held_chunk try_new_chunk(void)
{
	struct chunk_pool *pool = packing.view.pool;
	unsigned first = __atomic_fetch_add(&pool->next_chunk, 1, __ATOMIC_RELAXED);

	for (unsigned i = 0; i < packing.view.count; i++) {
		unsigned index = (first + i) % packing.view.count;
		struct chunk_header *header = &packing.view.headers[index];
		uint64_t state = load_relaxed(&header->state);

		if (chunk_use(state) == CHUNK_FREE &&
		    __atomic_compare_exchange_n(&header->state, &state,
						chunk_state(chunk_generation(state), 0, CHUNK_BUSY),
						false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) {
			store_relaxed(&own_chunk, (uint64_t) chunk_generation(state) << 32 |
							  (uint32_t) packing.process->number << 16 |
							  index);
			return (struct held_chunk){ header, &packing.view.bodies[index],
						    chunk_state(chunk_generation(state), 0, 0) };
		}
	}
	return (struct held_chunk){ 0 };
}

/* After a vfork, the chunk that the child takes is used on by the thread that made it. */
static int owning_thread(void)
{
	static THREAD_LOCAL int tid, pid;

	if (getpid() == packing.process->pid) {
		pid = packing.process->pid;
		tid = system_call(SYS_gettid);
	}
	return pid == packing.process->pid ? tid : packing.process->pid;
}

struct held_chunk packing_take_new_chunk(void)
{
	struct chunk_pool *pool = packing.view.pool;
	struct held_chunk held = { 0 };
	struct chunk_header *header;

	for (int naps = 0; !load_relaxed(&recording_link.state->is_over); naps++) {
		held = try_new_chunk();
		if (held.header || recording_link.state->is_lossy || naps == MAX_NAPS)
			break;
		write_gate_nap();
	}
	if (!(header = held.header)) {
		if (load_relaxed(&recording_link.state->is_over))
			write_gate_stop();
		else
			__atomic_fetch_add(&pool->lost_calls, 1, __ATOMIC_RELAXED);
		return held;
	}
	header->previous = (struct packed_previous){ 0 };
	header->anchor_ticks = header->defined_count = 0;
	header->sequence = __atomic_add_fetch(&pool->last_sequence, 1, __ATOMIC_RELAXED);
	header->pid_namespace = packing.process->pid_namespace;
	header->process = packing.process->number;
	header->tid = owning_thread();
	system_call(SYS_prctl, PR_GET_NAME, header->name, 0L, 0L, 0L);
	store_release(&header->pid, packing.process->pid);
	return held;
}

enum obstacle packing_start(void)
{
	const struct chunk_pool *pool;

	packing.process = pages_map(sizeof(*packing.process));
	if (!packing.process || !chunk_pool_map(&packing.view, recording_link_path()))
		return errno == EMFILE ? OBSTACLE_DESCRIPTORS : OBSTACLE_ADDRESS_SPACE;
	system_call(SYS_madvise, packing.process, sizeof(*packing.process), MADV_WIPEONFORK);
	pool = packing.view.pool;
	packing.ticks_to_nanoseconds = pool->ticks_to_nanoseconds;
	packing.frees_have_stacks = recording_link.state->wants_free_stacks;
	packing.numbers.define = define;
	packing.numbers.options = (struct context_options){
		CONTEXT_FORM_ID, MIN(load_relaxed(&pool->unwinder), CONTEXT_UNWINDER_LIBUNWIND),
		(load_relaxed(&pool->depth) - 1) % STACK_MAX_DEPTH + 1
	};
	return OBSTACLE_NONE;
}
