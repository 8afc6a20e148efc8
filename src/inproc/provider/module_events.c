#include "inproc/provider/module_events.h"

#include <time.h>

#include "inproc/capture/ids.h"
#include "inproc/modules/module_path.h"
#include "inproc/provider/announce_api.h"
#include "inproc/provider/module_tracepoints.h"

enum {
	REMEMBERED_FIELDS = 64,
	REMEMBERED_MODULES = 512,
	MODULE_WAYS = 8,
};

/*
 * What the trace was last told of a range. A module event is sent first and noted here afterwards,
 * so a race can only repeat one.
 */
struct told_module {
	uint64_t stamp;
	uintptr_t start;
	uintptr_t end;
};

const char module_event_ip;
unsigned module_events_introductions;

static uint64_t image, instance;
static bool is_announced_for_good, was_heard_at_start;
static const struct ust_field *introduced[REMEMBERED_FIELDS];
static struct told_module told[REMEMBERED_MODULES];
static bool has_told_any;

static uint64_t draw_number(void)
{
	struct timespec now = { 0 };

	clock_gettime(CLOCK_REALTIME, &now);
	return hash_pair(now.tv_sec * UINT64_C(1000000000) + now.tv_nsec, getpid()) | 1;
}

__attribute__((constructor(101))) static void draw_image(void)
{
	image = draw_number();
}

void module_events_start(void)
{
	was_heard_at_start = lttng_ust_tracepoint_enabled(lttng_ust_callstack, process);
}

EXPORT void lttng_ust_callstack_private_begin_late(void)
{
	was_heard_at_start = false;
}

static NOINLINE void send_module(const struct loaded_module *module, const char *path)
{
	struct cursor build_id = module_build_id(module);

	lttng_ust_tracepoint(lttng_ust_callstack, module, module, path, &build_id,
			     (void *) &module_event_ip);
}

static void send_loaded_module(const struct loaded_module *module, struct scratch *path_buffer)
{
	char *path = scratch_get(path_buffer, false, MODULE_PATH_SIZE);

	if (path)
		module_path(module, path);
	send_module(module, path ? path : module->path);
}

static bool is_listened_to(void)
{
	return lttng_ust_tracepoint_enabled(lttng_ust_callstack, module) ||
	       lttng_ust_tracepoint_enabled(lttng_ust_callstack, process);
}

static NOINLINE bool describe_process(struct scratch *path_buffer)
{
	const struct loaded_module *modules;
	size_t count;

	if (!is_listened_to())
		return false;
	lttng_ust_tracepoint(lttng_ust_callstack, process, image,
			     (int32_t) system_call(SYS_getppid), TRACE_FORMAT_VERSION, instance,
			     getpagesize(), !was_heard_at_start, (void *) &module_event_ip);
	modules = permanent_modules(&count);
	for (size_t i = 0; i < count; i++)
		send_loaded_module(&modules[i], path_buffer);
	return true;
}

EXPORT bool lttng_ust_callstack_private_announce(bool is_new, bool is_for_good)
{
	static struct scratch path_buffer;

	if (is_new)
		instance = draw_number();
	else
		ids_define_again();
	is_announced_for_good = is_for_good;
	/* The modules that come and go are then told anew. */
	__atomic_fetch_add(&module_events_introductions, 1, __ATOMIC_RELAXED);
	return describe_process(&path_buffer);
}

EXPORT void lttng_ust_callstack_private_end(enum process_ending ending)
{
	lttng_ust_tracepoint(lttng_ust_callstack, end, ending == ENDING_EXEC,
			     (void *) &module_event_ip);
}

void module_events_stop(void)
{
	if (!instance && load_relaxed(&module_events_introductions))
		lttng_ust_callstack_private_end(ENDING_EXIT);
}

EXPORT const struct lttng_ust_tracepoint *lttng_ust_callstack_private_process_tracepoint(void)
{
	return &lttng_ust_tracepoint_lttng_ust_callstack___process;
}

bool module_events_introduce(const struct ust_field *field, struct scratch *path_buffer)
{
	if (is_announced_for_good)
		return true;
	/* Every event asks again until then. */
	if (!is_listened_to())
		return false;
	for (int i = 0; i < REMEMBERED_FIELDS; i++) {
		if (load_acquire(&introduced[i]) == field)
			return true;
	}
	if (!describe_process(path_buffer))
		return false;
	store_release(
		&introduced[__atomic_fetch_add(&module_events_introductions, 1, __ATOMIC_RELAXED) %
			    REMEMBERED_FIELDS],
		field);
	return true;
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

/* Finds a module that the trace believes to be in the range, and forgets it. */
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

static NOINLINE void describe_frame(const struct stack *stack, unsigned index, uint64_t period,
				    struct scratch *path_buffer)
{
	uintptr_t address = frame_instruction(stack->frames, index);
	struct loaded_module module;
	uint64_t stamp;
	bool is_certain;

	if (!walk_find_module(stack->walk, stack->first + index, address, &module)) {
		/* Code that we cannot vouch for must not get the names of a library that was there.
		 */
		if (take_overlapping(address, address + 1, &module)) {
			module.start = address & -(uintptr_t) SMALLEST_PAGE;
			module.end = module.start + SMALLEST_PAGE;
			send_module(&module, "");
		}
		return;
	}
	if (module.is_permanent)
		return;
	stamp = module_identity(&module, &is_certain) ^ period;
	if (was_told(module.start, stamp))
		return;
	send_loaded_module(&module, path_buffer);
	note_told(&module, stamp);
}

static void describe_listed(const struct stack *stack, const struct walk_module *module,
			    uint64_t period, struct scratch *path_buffer)
{
	if (was_told(module->start, module->identity ^ period))
		return;
	for (unsigned i = 0; i < stack->count; i++) {
		if (frame_instruction(stack->frames, i) - module->start <
		    module->end - module->start) {
			describe_frame(stack, i, period, path_buffer);
			return;
		}
	}
}

bool module_events_were_told(const struct walk *walk, uint64_t period, uint64_t *last_told)
{
	if (!lttng_ust_tracepoint_enabled(lttng_ust_callstack, module))
		return true;
	for (unsigned i = 0; i < walk->module_count; i++) {
		if (!was_told(walk->modules[i].start, walk->modules[i].identity ^ period))
			return false;
	}
	*last_told = walk->modules_stamp ^ period;
	return !walk->has_unlisted_code;
}

void module_events_describe(const struct stack *stack, struct scratch *path_buffer)
{
	const struct walk *walk = stack->walk;
	uint64_t period;

	if (!lttng_ust_tracepoint_enabled(lttng_ust_callstack, module))
		return;
	period = module_events_period(current_second());
	for (unsigned i = 0; i < walk->module_count; i++)
		describe_listed(stack, &walk->modules[i], period, path_buffer);
	for (unsigned i = 0; walk->has_unlisted_code && i < stack->count; i++) {
		if (stack->frames[i] != STACK_ADDRESS_SIGNAL)
			describe_frame(stack, i, period, path_buffer);
	}
}
