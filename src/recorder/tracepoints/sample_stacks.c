/* SPDX-License-Identifier: MIT */
#include "recorder/tracepoints/sample_stacks.h"

#include <lttng/ust-callstack.h>
#include <string.h>
#include <sys/param.h>

#include "common/base/compiler.h"
#include "common/base/hash.h"
#include "common/system/system.h"

enum {
	SLAB_BYTES = 1 << 18,
	/* The store has a limit, because generated code can make new stacks without end. */
	SLABS = 256,
	CHAINS = 4096,
	MOST_OWN_FRAMES = 12,
};

static void *slabs[SLABS];
static size_t bytes_taken;
static struct stored_stack *chains[CHAINS];
static struct copied_module *stored_modules;

/* Returns zeroed memory, or NULL. */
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

/* A race can add the same item twice, which only wastes memory. */
#define PUSH(list, item) \
	do \
		(item)->next = load_relaxed(list); \
	while (!__atomic_compare_exchange_n(list, &(item)->next, item, true, __ATOMIC_RELEASE, \
					    __ATOMIC_RELAXED))

struct copied_module *sample_stacks_first_module(void)
{
	return load_acquire(&stored_modules);
}

static struct copied_module *keep_module(uintptr_t frame)
{
	struct loaded_module module;
	struct copied_module *kept;
	struct cursor build_id;
	uint64_t identity;
	bool is_certain;

	if (frame == STACK_ADDRESS_SIGNAL || !module_find(frame - 1, &module) ||
	    module.is_permanent)
		return NULL;
	identity = module_identity(&module, &is_certain);
	for (kept = sample_stacks_first_module(); kept; kept = kept->next) {
		if (kept->identity == identity && kept->loaded.start == module.start)
			return kept;
	}
	if (!(kept = take_room(sizeof(*kept))))
		return NULL;
	build_id = module_build_id(&module);
	kept->identity = identity;
	kept->loaded = (struct loaded_module){
		.start = module.start, .end = module.end, .bias = module.bias, .path = kept->path
	};
	kept->build_id_size = MIN(cursor_left(&build_id), sizeof(kept->build_id));
	for (uint32_t i = 0; i < kept->build_id_size; i++)
		kept->build_id[i] = build_id.next[i];
	module_path(&module, kept->path);
	PUSH(&stored_modules, kept);
	return kept;
}

/* Two libraries can be loaded at the same address in turn, so the id covers the modules too. */
static uint64_t identify(const uintptr_t *frames, unsigned count, enum stack_end end)
{
	uint64_t seed = end;

	for (unsigned i = 0; i < count; i++)
		seed += (uintptr_t) keep_module(frames[i]);
	return hash_words(frames, count, seed);
}

static const struct stored_stack *keep_stack(const uintptr_t *frames, unsigned count,
					     enum stack_end end)
{
	const uint64_t id = identify(frames, count, end);
	struct stored_stack **chain = &chains[id % CHAINS], *kept;

	for (kept = load_acquire(chain); kept; kept = kept->next) {
		if (kept->id == id)
			return kept;
	}
	if (!(kept = take_room(sizeof(*kept) + count * (sizeof(*frames) + sizeof(void *)))))
		return NULL;
	kept->id = id;
	kept->end = end;
	kept->count = count;
	kept->modules = (struct copied_module **) (kept->frames + count);
	for (unsigned i = 0; i < count; i++) {
		kept->frames[i] = frames[i];
		kept->modules[i] = keep_module(frames[i]);
	}
	PUSH(chain, kept);
	return kept;
}

const struct stored_stack *sample_stacks_store(void *caller)
{
	static const struct stored_stack unknown = { .end = STACK_UNSURE };
	uintptr_t frames[MOST_OWN_FRAMES + STACK_DEFAULT_DEPTH];
	enum lttng_ust_callstack_end end;
	size_t count = lttng_ust_callstack_capture(frames, ARRAY_SIZE(frames), &end), first = 0;

	while (first < count && frames[first] != (uintptr_t) caller)
		first++;
	if (first == count)
		return &unknown;
	if (count - first > STACK_DEFAULT_DEPTH && end == LTTNG_UST_CALLSTACK_COMPLETE)
		end = LTTNG_UST_CALLSTACK_CUT;
	return keep_stack(frames + first, MIN(count - first, STACK_DEFAULT_DEPTH),
			  (enum stack_end) end)
		       ?: &unknown;
}
