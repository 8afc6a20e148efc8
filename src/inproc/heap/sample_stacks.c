#include "inproc/heap/sample_stacks.h"

#include <string.h>
#include <sys/param.h>

#include "inproc/provider/stack_numbers.h"
#include "inproc/support/system.h"

enum {
	SLAB_BYTES = 1 << 18,
	/* Generated code can make new stacks without end. */
	SLABS = 256,
	CHAINS = 4096,
};

static void *slabs[SLABS];
static size_t bytes_taken;
static struct kept_stack *chains[CHAINS];
static struct kept_module *kept_modules;

/* Zeroed, or NULL. */
static void *take_room(size_t size)
{
	size = roundup(size, sizeof(uint64_t));
	while (load_relaxed(&bytes_taken) < (size_t) SLABS * SLAB_BYTES) {
		size_t at = __atomic_fetch_add(&bytes_taken, size, __ATOMIC_RELAXED);
		char *slab;

		if (at / SLAB_BYTES >= SLABS || at % SLAB_BYTES + size > SLAB_BYTES)
			continue;
		slab = load_acquire(&slabs[at / SLAB_BYTES])
			       ?: pages_map_once(&slabs[at / SLAB_BYTES], SLAB_BYTES);
		return slab ? slab + at % SLAB_BYTES : NULL;
	}
	return NULL;
}

/* A race can add one thing twice, which only takes room. */
#define PUSH(list, item) \
	do \
		(item)->next = load_relaxed(list); \
	while (!__atomic_compare_exchange_n(list, &(item)->next, item, true, __ATOMIC_RELEASE, \
					    __ATOMIC_RELAXED))

struct kept_module *sample_stacks_first_module(void)
{
	return load_acquire(&kept_modules);
}

static struct kept_module *keep_module(uintptr_t address)
{
	struct loaded_module module;
	struct kept_module *kept;
	struct cursor build_id;
	uint64_t identity;
	bool is_certain;

	if (!module_find(address, &module) || module.is_permanent)
		return NULL;
	identity = module_identity(&module, &is_certain);
	for (kept = sample_stacks_first_module(); kept; kept = kept->next) {
		if (kept->identity == identity && kept->start == module.start)
			return kept;
	}
	if (!(kept = take_room(sizeof(*kept))))
		return NULL;
	build_id = module_build_id(&module);
	kept->identity = identity;
	kept->start = module.start;
	kept->end = module.end;
	kept->bias = module.bias;
	kept->build_id_size = MIN(cursor_left(&build_id), sizeof(kept->build_id));
	for (uint32_t i = 0; i < kept->build_id_size; i++)
		kept->build_id[i] = build_id.next[i];
	module_path(&module, kept->path);
	PUSH(&kept_modules, kept);
	return kept;
}

/* A stack's number is its address. */
static uint64_t keep_stack(uint64_t id, const uintptr_t *frames, unsigned count, enum stack_end end)
{
	struct kept_stack **chain = &chains[id % CHAINS], *kept;

	for (kept = load_acquire(chain); kept; kept = kept->next) {
		if (kept->id == id)
			return (uintptr_t) kept;
	}
	if (!(kept = take_room(sizeof(*kept) + count * (sizeof(*frames) + sizeof(void *)))))
		return 0;
	kept->id = id;
	kept->end = end;
	kept->count = count;
	kept->modules = (struct kept_module **) (kept->frames + count);
	for (unsigned i = 0; i < count; i++) {
		kept->frames[i] = frames[i];
		if (frames[i] != STACK_ADDRESS_SIGNAL)
			kept->modules[i] = keep_module(frames[i] - 1);
	}
	PUSH(chain, kept);
	return (uintptr_t) kept;
}

/* It stays empty, since the chains do its work. */
static struct stack_number_table no_numbers = { .mask = 1, .entries = { { 0 }, { 0 } } };

static const struct stack_numbers numbers = {
	.options = { CONTEXT_FORM_ID, CONTEXT_UNWINDER_AUTO, STACK_DEFAULT_DEPTH },
	.table = &no_numbers,
	.define = keep_stack,
};

void sample_stacks_start(void)
{
	permanent_modules_init();
}

const struct kept_stack *sample_stacks_keep(void *caller)
{
	static const struct kept_stack unknown = { .end = STACK_UNSURE };
	uintptr_t number = lttng_ust_callstack_private_number((uintptr_t) caller, &numbers);

	return number ? (const struct kept_stack *) number : &unknown;
}
