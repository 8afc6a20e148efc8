/* SPDX-License-Identifier: MIT */
#include "provider/module_events.h"

#include "common/system/run_identity.h"
#include "provider/module_tracepoints.h"
#include "stack/capture/ids.h"

enum {
	REMEMBERED_FIELDS = 64,
};

const char module_event_ip;
unsigned module_events_introductions;

static uint64_t image, instance;
static bool is_announced_for_good, was_heard_at_start;
static const struct ust_field *introduced[REMEMBERED_FIELDS];

__attribute__((constructor(101))) static void draw_image(void)
{
	image = draw_identity();
}

void module_events_start(void)
{
	was_heard_at_start = lttng_ust_tracepoint_enabled(lttng_ust_callstack, process);
}

void module_events_begin_late(void)
{
	was_heard_at_start = false;
}

static NOINLINE void send_module(const struct loaded_module *module, const char *path)
{
	struct cursor build_id = module_build_id(module);

	lttng_ust_tracepoint(lttng_ust_callstack, module, module, path, &build_id,
			     (void *) &module_event_ip);
}

static bool is_listened_to(void)
{
	return lttng_ust_tracepoint_enabled(lttng_ust_callstack, module) ||
	       lttng_ust_tracepoint_enabled(lttng_ust_callstack, process);
}

static NOINLINE bool describe_process(struct scratch *path_buffer)
{
	if (!is_listened_to())
		return false;
	lttng_ust_tracepoint(lttng_ust_callstack, process, image,
			     (int32_t) system_call(SYS_getppid), TRACE_FORMAT_VERSION, instance,
			     getpagesize(), !was_heard_at_start, (void *) &module_event_ip);
	told_modules_add_permanent(&(struct module_teller){ 0, path_buffer, send_module });
	return true;
}

bool module_events_announce(bool is_new, bool is_for_good)
{
	static struct scratch path_buffer;

	if (is_new)
		instance = draw_identity();
	else
		ids_define_again();
	is_announced_for_good = is_for_good;
	/* This starts a new period, so the unloadable modules will be described again. */
	__atomic_fetch_add(&module_events_introductions, 1, __ATOMIC_RELAXED);
	return describe_process(&path_buffer);
}

void module_events_announce_stranded(void)
{
	instance = 0;
	module_events_announce(false, true);
}

void module_events_end(enum process_ending ending)
{
	lttng_ust_tracepoint(lttng_ust_callstack, end, ending == ENDING_EXEC,
			     (void *) &module_event_ip);
}

void module_events_stop(void)
{
	if (!instance && load_relaxed(&module_events_introductions))
		module_events_end(ENDING_EXIT);
}

bool module_events_introduce(const struct ust_field *field, struct scratch *path_buffer)
{
	if (is_announced_for_good)
		return true;
	/* No session records these events yet. The caller retries on every event until one does. */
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

void module_events_describe(const struct stack *stack, struct scratch *path_buffer)
{
	if (lttng_ust_tracepoint_enabled(lttng_ust_callstack, module))
		told_modules_add(stack,
				 &(struct module_teller){ module_events_period(current_second()),
							  path_buffer, send_module });
}

bool module_events_were_told(const struct walk *walk, uint64_t period, uint64_t *last_told)
{
	return !lttng_ust_tracepoint_enabled(lttng_ust_callstack, module) ||
	       told_modules_cover(walk, period, last_told);
}
