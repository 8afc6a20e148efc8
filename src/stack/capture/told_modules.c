/* SPDX-License-Identifier: MIT */
#include "stack/capture/told_modules.h"

#include "common/base/hash.h"
#include "stack/modules/module_path.h"

enum {
	REMEMBERED_MODULES = 512,
	MODULE_WAYS = 8,
};

/*
 * The last module event for an address range. The event is emitted first and recorded here
 * afterwards, so a race can duplicate an event but cannot lose one.
 */
struct told_module {
	uint64_t stamp; /* the module's identity XOR the period, or 0 for a free entry */
	uintptr_t start;
	uintptr_t end;
};

static struct told_module told[REMEMBERED_MODULES];
static bool has_told_any;

static void send_with_path(const struct loaded_module *module, const struct module_teller *teller)
{
	char *path = scratch_get(teller->path_buffer, false, MODULE_PATH_SIZE);

	if (path)
		module_path(module, path);
	teller->send(module, path ? path : module->path);
}

void told_modules_add_permanent(const struct module_teller *teller)
{
	size_t count;
	const struct loaded_module *modules = permanent_modules(&count);

	for (size_t i = 0; i < count; i++)
		send_with_path(&modules[i], teller);
}

static struct told_module *told_way(uintptr_t start, unsigned way)
{
	return &told[((start * HASH_KEY_0 >> 32) + way) % REMEMBERED_MODULES];
}

static bool was_told(uintptr_t start, uint64_t stamp)
{
	for (unsigned way = 0; way < MODULE_WAYS; way++) {
		if (load_acquire(&told_way(start, way)->stamp) == stamp)
			return true;
	}
	return false;
}

/* Removes one entry that overlaps the range, and returns its range. Returns false if none does. */
static bool take_overlapping(uintptr_t start, uintptr_t end, struct loaded_module *ret)
{
	for (struct told_module *entry = told;
	     load_relaxed(&has_told_any) && entry < told + REMEMBERED_MODULES; entry++) {
		uintptr_t told_start = load_relaxed(&entry->start),
			  told_end = load_relaxed(&entry->end);

		if (told_start < end && start < told_end && load_relaxed(&entry->stamp)) {
			store_relaxed(&entry->stamp, 0);
			*ret = (struct loaded_module){ .start = told_start, .end = told_end };
			return true;
		}
	}
	return false;
}

static void note_told(const struct loaded_module *module, uint64_t stamp)
{
	struct told_module *entry = told_way(module->start, stamp % MODULE_WAYS);
	struct loaded_module replaced;

	while (take_overlapping(module->start, module->end, &replaced))
		continue;
	for (unsigned way = MODULE_WAYS; way--;) {
		if (!load_relaxed(&told_way(module->start, way)->stamp))
			entry = told_way(module->start, way);
	}
	store_relaxed(&entry->start, module->start);
	store_relaxed(&entry->end, module->end);
	store_release(&entry->stamp, stamp);
	store_relaxed(&has_told_any, true);
}

static NOINLINE void describe_frame(const struct stack *stack, unsigned index,
				    const struct module_teller *teller)
{
	uintptr_t address = frame_instruction(stack->frames, index);
	struct loaded_module module;
	uint64_t stamp;
	bool is_certain;

	if (!walk_find_module(stack->walk, stack->first + index, address, &module)) {
		/*
		 * The address is in no module that we can safely read. If the trace has a library
		 * at this address, cancel that for this page, so that a reader does not give the
		 * frame that library's names.
		 */
		if (take_overlapping(address, address + 1, &module)) {
			module.start = address & -(uintptr_t) SMALLEST_PAGE;
			module.end = module.start + SMALLEST_PAGE;
			teller->send(&module, "");
		}
		return;
	}
	if (module.is_permanent)
		return;
	stamp = module_identity(&module, &is_certain) ^ teller->period;
	if (was_told(module.start, stamp))
		return;
	send_with_path(&module, teller);
	note_told(&module, stamp);
}

static void describe_listed(const struct stack *stack, const struct walk_module *module,
			    const struct module_teller *teller)
{
	if (was_told(module->start, module->identity ^ teller->period))
		return;
	for (unsigned i = 0; i < stack->count; i++) {
		if (frame_instruction(stack->frames, i) - module->start <
		    module->end - module->start) {
			describe_frame(stack, i, teller);
			return;
		}
	}
}

bool told_modules_cover(const struct walk *walk, uint64_t period, uint64_t *last_told)
{
	for (unsigned i = 0; i < walk->module_count; i++) {
		if (!was_told(walk->modules[i].start, walk->modules[i].identity ^ period))
			return false;
	}
	*last_told = walk->modules_stamp ^ period;
	return !walk->has_unlisted_code;
}

void told_modules_add(const struct stack *stack, const struct module_teller *teller)
{
	const struct walk *walk = stack->walk;

	for (unsigned i = 0; i < walk->module_count; i++)
		describe_listed(stack, &walk->modules[i], teller);
	for (unsigned i = 0; walk->has_unlisted_code && i < stack->count; i++) {
		if (stack->frames[i] != STACK_ADDRESS_SIGNAL)
			describe_frame(stack, i, teller);
	}
}
